#include "base/file.h"
#include "base/json.h"
#include "shop.h"
#include "tools/mamba.h"

#include <sys/utsname.h>

#define CATALOGUE "app 1 2 lib\nlib 1 1\ntool 1 1\n"

static void assert_omitted(const Manifest *manifest, PackageKind kind, const char *name,
			   OmissionReason reason)
{
	const Omission *omission = manifest_find_omission(manifest, kind, name);

	g_assert_nonnull(omission);
	g_assert_cmpint(omission->reason, ==, reason);
}

static Manifest *prepare(Shop *shop, Manifest *manifest, const char *needed)
{
	g_autoptr(GPtrArray) given = g_ptr_array_new();
	g_autoptr(GError) error = NULL;

	g_ptr_array_add(given, manifest);

	g_autoptr(GPtrArray) prepared =
		resolver_prepare(shop->resolver, given, (const char *[]){ needed, NULL }, &error);
	g_assert_no_error(error);
	return manifest_ref(prepared->pdata[0]);
}

static void test_pip(void)
{
	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	g_autoptr(Manifest) given = pins_parse("app==1 lib==1 tool==1 private==1 -e:mine==1");
	g_autoptr(Manifest) whole = prepare(shop, given, NULL);

	g_assert_cmpuint(whole->omissions->len, ==, 2);
	assert_omitted(whole, KIND_PYPI, "mine", OMITTED_OWN_PROJECT);
	assert_omitted(whole, KIND_PYPI, "private", OMITTED_UNOBTAINABLE);

	g_autoptr(Manifest) narrowed = prepare(shop, whole, "app");
	g_autoptr(Manifest) described = resolver_describe(shop->resolver, narrowed, NULL);

	g_assert_cmpuint(described->omissions->len, ==, 3);
	assert_omitted(described, KIND_PYPI, "private", OMITTED_UNOBTAINABLE);
	assert_omitted(described, KIND_PYPI, "tool", OMITTED_UNNEEDED);
}

/* Preparing reads nothing but the listing, so the channel has no archives. */
static void write_listing(const char *channel, const char *subdir, const char *const *releases)
{
	g_autofree char *path = g_build_filename(channel, subdir, "repodata.json", NULL);
	json_t *packages = json_object();

	for (size_t i = 0; releases[i]; i++) {
		g_auto(GStrv) words = g_strsplit(releases[i], " ", 3);
		g_autofree char *file = g_strdup_printf("%s-%s-0.tar.bz2", words[0], words[1]);

		json_object_set_new(packages, file,
				    json_pack("{s:s, s:s, s:s, s:i, s:s, s:[s*]}", "name", words[0],
					      "version", words[1], "build", "0", "build_number", 0,
					      "subdir", subdir, "depends", words[2]));
	}

	g_autoptr(json_t) listing =
		json_pack("{s:{s:s}, s:o}", "info", "subdir", subdir, "packages", packages);
	g_autofree char *text = json_to_text(listing, JSON_COMPACT);
	g_assert_true(file_write(path, text, -1, NULL));
}

static void put_conda(Manifest *manifest, const char *channel, const char *name,
		      const char *version)
{
	Package *pin = package_new(KIND_CONDA, name, version);

	pin->build = g_strdup("0");
	pin->source = g_strconcat("file://", channel, NULL);
	manifest_put(manifest, pin);
}

/* One pin is lost before the solver runs, and the omissions must outlast both solving steps. */
static void test_conda(void)
{
	g_autofree char *micromamba = mamba_locate();
	struct utsname system;

	if (!micromamba) {
		g_test_skip("micromamba is not installed");
		return;
	}

	g_autoptr(Shop) shop = shop_open(CATALOGUE);
	g_autofree char *channel = g_build_filename(shop->folder, "channel", NULL);
	g_autoptr(Manifest) given = pins_parse("python==3.11 -e:mine==1");

	uname(&system);
	write_listing(channel, g_str_equal(system.machine, "x86_64") ? "linux-64" : "linux-aarch64",
		      (const char *[]){ "python 3.10.1", "python 3.11.1", "kept 1 python",
					"rebuilt 1", "pip 1", NULL });
	write_listing(channel, "noarch", (const char *[]){ NULL });
	manifest_omit(given, manifest_find(given, KIND_PYPI, "mine"), OMITTED_OWN_PROJECT);
	put_conda(given, channel, "python", "3.10.1");
	put_conda(given, channel, "kept", "1");
	put_conda(given, channel, "gone", "1");
	put_conda(given, channel, "rebuilt", "1");
	g_clear_pointer(&((Package *)manifest_find(given, KIND_CONDA, "rebuilt"))->build, g_free);

	g_autoptr(Manifest) prepared = prepare(shop, given, NULL);

	g_assert_cmpstr(manifest_python(prepared), ==, "3.11.1");
	g_assert_nonnull(manifest_find(prepared, KIND_CONDA, "kept"));
	g_assert_nonnull(manifest_find(prepared, KIND_CONDA, "rebuilt"));
	g_assert_cmpuint(prepared->omissions->len, ==, 2);
	assert_omitted(prepared, KIND_CONDA, "gone", OMITTED_UNOBTAINABLE);
	assert_omitted(prepared, KIND_PYPI, "mine", OMITTED_OWN_PROJECT);
}

int main(int argc, char **argv)
{
	shop_init(&argc, &argv);
	g_test_add_func("/omissions/pip", test_pip);
	g_test_add_func("/omissions/conda", test_conda);
	return g_test_run();
}
