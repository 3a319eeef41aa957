/* Parsers of a line or two. Where they compare, the input is split at its first line end. */
#include "fuzz.h"

#include "base/redact.h"
#include "base/text_decode.h"
#include "formats/environments/archive_name.h"
#include "model/conda_version.h"
#include "model/marker.h"
#include "model/pasted_log.h"
#include "model/requirement.h"
#include "model/signature.h"
#include "model/version.h"
#include "model/wording.h"
#include "run/failure.h"
#include "run/record.h"

static GStrv split_in_two(const char *text)
{
	g_autofree char *padded = g_strconcat(text, strchr(text, '\n') ? "" : "\n1", NULL);

	return g_strsplit(padded, "\n", 2);
}

static void check_order(int (*compare)(const char *, const char *), const char *a, const char *b)
{
	g_assert_cmpint(compare(a, a), ==, 0);
	g_assert_cmpint(CLAMP(compare(a, b), -1, 1), ==, -CLAMP(compare(b, a), -1, 1));
}

static void decode(const char *bytes, size_t size)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *text = text_decode(bytes, size, &error);

	fuzz_check(text, error);
	g_assert_true(!text || (g_utf8_validate(text, -1, NULL) && !strchr(text, '\r')));
}

static void url(const char *text)
{
	g_autofree char *name = archive_package_name(text);
	g_autofree char *version = archive_version(text, name ? name : "a");
	g_autofree char *public = redact_urls(text);

	g_assert_true(!name || name_is_valid(name));
	g_assert_true(!version || version_is_valid(version));
	g_assert_cmpuint(strlen(public), <=, strlen(text));
}

static void version(const char *text)
{
	g_auto(GStrv) pair = split_in_two(text);

	check_order(version_compare, pair[0], pair[1]);
	g_assert_true(version_is_valid(pair[0]) || !version_is_prerelease(pair[0]));
	version_release_part(pair[0], 1);
}

static void specifier(const char *text)
{
	g_auto(GStrv) pair = split_in_two(text);

	specifier_is_valid(pair[0]);
	specifier_allows(pair[0], pair[1]);
}

static void marker(const char *text)
{
	gboolean holds = marker_holds(text, marker_needs_python(text) ? "3.11" : NULL, "a");

	g_assert_true(marker_is_valid(text) || !holds);
}

static void requirement(const char *text)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Requirement) parsed = requirement_parse(text, &error);

	fuzz_check(parsed, error);
	g_assert_true(!parsed || name_is_valid(parsed->name));
}

static void conda_version(const char *text)
{
	g_auto(GStrv) pair = split_in_two(text);

	check_order(conda_version_compare, pair[0], pair[1]);
	conda_version_is_prerelease(pair[0]);
	conda_specifier_allows(pair[0], pair[1], pair[1]);
	conda_build_number(pair[1]);
	g_strfreev(conda_build_traits(pair[1]));
	requirement_free(requirement_parse_conda(pair[0]));
}

static void signature(const char *text)
{
	g_auto(GStrv) pair = split_in_two(text);
	g_autofree char *made = signature_of_exception(pair[0], pair[1]);

	g_assert_true(signature_matches(made, made));
	g_assert_true(signature_matches(pair[0], pair[1]) == signature_matches(pair[1], pair[0]));
	g_assert_true(wording_overlaps(pair[0], pair[1]) == wording_overlaps(pair[1], pair[0]));
	g_assert_true(wording_differs_by_chance(pair[0], pair[1], NULL, NULL) ==
		      wording_differs_by_chance(pair[1], pair[0], NULL, NULL));
}

static void run_log(const char *text)
{
	g_autoptr(PastedLog) pasted = pasted_log_new(text);

	pasted_log_shows_failure(pasted);
	failure_free(failure_from_log(text));
	failure_free(failure_from_dump(text));
	g_free(failure_source_line(text));
	record_free(record_parse(text));
}

const FuzzTarget fuzz_model[] = {
	{ "text", .take_bytes = decode },
	{ "url", .take_text = url },
	{ "version", .take_text = version },
	{ "specifier", .take_text = specifier },
	{ "marker", .take_text = marker },
	{ "requirement", .take_text = requirement },
	{ "conda-version", .take_text = conda_version },
	{ "signature", .take_text = signature },
	{ "log", .take_text = run_log },
	{ 0 },
};
