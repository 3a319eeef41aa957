#include "samples.h"

#include "base/error.h"
#include "formats/environments/environment_file.h"
#include "formats/records/manifest_json.h"

char *describe(const Manifest *manifest)
{
	GString *out = g_string_new(NULL);

	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		g_string_append(out, i > 0 ? "; " : "");
		if (package->kind > KIND_PYPI)
			g_string_append_printf(out, "%s:", kind_name(package->kind));
		g_string_append_printf(out, "%s %s", package->name, package->version);
		if (package->build)
			g_string_append_printf(out, " %s", package->build);
		if (package->source)
			g_string_append_printf(out, " %s %s", origin_name(package->origin),
					       package->source);
		if (package->hash)
			g_string_append_printf(out, " %s", package->hash);
	}
	for (guint i = 0; i < manifest->unpinned->len; i++) {
		g_autofree char *text = requirement_to_text(manifest->unpinned->pdata[i]);

		g_string_append_printf(out, "%s?%s", out->len > 0 ? "; " : "", text);
	}
	return g_string_free(out, FALSE);
}

char *sample_read(const char *name)
{
	g_autofree char *path = g_build_filename("tests/samples", name, NULL);
	char *text = NULL;

	g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
	return text;
}

static void test_reads(const void *data)
{
	const Sample *sample = data;
	g_autoptr(GError) error = NULL;
	g_autoptr(Manifest) manifest = environment_parse_for(sample->text, "f.txt", NULL, &error);

	g_assert_no_error(error);
	g_autofree char *packages = describe(manifest);
	g_assert_cmpstr(packages, ==, sample->packages);
	g_assert_cmpuint(manifest->notes->len, ==, sample->notes);
	g_assert_true(manifest->partial);
	g_assert_false(manifest->recorded[KIND_VARIABLE]);

	g_autofree char *saved = manifest_to_text(manifest);
	g_autoptr(Manifest) again = environment_parse_for(saved, "f.json", NULL, &error);

	g_assert_no_error(error);
	g_autofree char *packages_again = describe(again);
	g_assert_cmpstr(packages_again, ==, packages);
}

static void test_refuses(const void *data)
{
	const Refusal *refusal = data;
	g_autoptr(GError) error = NULL;

	g_assert_null(environment_parse_for(refusal->text, "f.txt", NULL, &error));
	g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT);
	g_autofree char *start = g_strndup(error->message, strlen(refusal->message));
	g_assert_cmpstr(start, ==, refusal->message);
}

void samples_add(const char *format, const Sample *samples, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		g_autofree char *path = g_strdup_printf("/%s/reads/%s", format, samples[i].label);

		g_test_add_data_func(path, &samples[i], test_reads);
	}
}

void refusals_add(const char *format, const Refusal *refusals, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		g_autofree char *path =
			g_strdup_printf("/%s/refuses/%s", format, refusals[i].label);

		g_test_add_data_func(path, &refusals[i], test_refuses);
	}
}
