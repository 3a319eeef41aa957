#include "base/error.h"
#include "formats/records/manifest_json.h"

/* The JSON here is written with single quotes. */
#define WITH(fields) "{'schema': 1, 'packages': [], " fields "}"
#define PACKAGE(fields) "{'schema': 1, 'packages': [{" fields "}]}"
#define PIN(fields) PACKAGE("'name': 'a', 'version': '1', " fields)

static const char whole[] =
	"{\n"
	"  'schema': 1,\n"
	"  'description': 'two\\nlines, café',\n"
	"  'partial': true,\n"
	"  'python': {'implementation': 'cpython', 'version': '3.7.16'},\n"
	"  'packages': [\n"
	"    {'kind': 'pypi', 'name': 'a', 'version': '1', 'build': 'py3-none-any', "
	"'hash': 'files:0a', 'filled_in': true},\n"
	"    {'kind': 'pypi', 'name': 'b', 'version': '', 'origin': 'editable', "
	"'source': 'file:///my%20app'},\n"
	"    {'kind': 'conda', 'name': '_mutex', 'version': '0.1'}\n"
	"  ],\n"
	"  'variables': {\n"
	"    'XLA_FLAGS': '--a --b'\n"
	"  },\n"
	"  'system': [\n"
	"    {'kind': 'deb', 'name': 'g++', 'version': '4:12~1'}\n"
	"  ],\n"
	"  'accelerator': {}\n"
	"}\n";

static const struct refusal {
	const char *label, *text;
	const char *message; /* its start */
} refusals[] = {
	{ "syntax", "{\n'schema': 1,", "m.json:2:12: not valid JSON" },
	{ "no-schema", "{}", "m.json: this JSON has no" },
	{ "newer", "{'schema': 2, 'packages': 0}", "m.json: schema 2 is newer" },
	{ "schema-as-text", "{'schema': '1'}", "m.json: schema must be" },
	{ "no-packages", "{'schema': 1}", "m.json: packages must be" },
	{ "python-as-number", WITH("'python': {'version': 3.10}"), "m.json: python.version must" },
	{ "python-as-path", WITH("'python': {'version': '3.1/../x'}"),
	  "m.json: python.version must" },
	{ "variable-name", WITH("'variables': {'A=B': ''}"), "m.json: variables.A=B must" },
	{ "variable-value", WITH("'variables': {'A': 1}"), "m.json: variables.A must" },
	{ "name-as-option", PACKAGE("'name': '-e', 'version': '1'"),
	  "m.json:1: packages[0].name must" },
	{ "no-version", PACKAGE("'name': 'a'"), "m.json:1: packages[0].version must" },
	{ "empty-version", PACKAGE("'name': 'a', 'version': ''"),
	  "m.json:1: packages[0].version must" },
	{ "second-line", PACKAGE("'name': 'a', 'version': '1\\nb==2'"),
	  "m.json:1: packages[0].version must" },
	{ "kind", PIN("'kind': 'variable'"), "m.json:1: packages[0].kind must" },
	{ "origin", PIN("'origin': 'attic'"), "m.json:1: packages[0].origin must" },
	{ "no-source", PIN("'origin': 'url'"), "m.json:1: packages[0].source must" },
	{ "source-as-option", PIN("'source': '--no-index'"), "m.json:1: packages[0].source must" },
	{ "source-and-option", PIN("'source': 'https://a.test/ --pre'"),
	  "m.json:1: packages[0].source must" },
	{ "source-with-variable", PIN("'source': 'https://a.test/${KEY}'"),
	  "m.json:1: packages[0].source must" },
	{ "hash", PIN("'hash': 'sha256:0 --pre'"), "m.json:1: packages[0].hash must" },
	{ "twice", PACKAGE("'name': 'a', 'version': '1'},\n{'name': 'A', 'version': '2'"),
	  "m.json:2: packages[1].name lists a" },
};

static char *with_double_quotes(const char *text)
{
	return g_strdelimit(g_strdup(text), "'", '"');
}

static Manifest *parse(const char *text, GError **error)
{
	g_autofree char *json = with_double_quotes(text);

	return manifest_from_text(json, "m.json", error);
}

static void test_round_trip(void)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Manifest) manifest = parse(whole, &error);

	g_assert_no_error(error);
	g_autofree char *written = manifest_to_text(manifest);
	g_autofree char *expected = with_double_quotes(whole);
	g_assert_cmpstr(written, ==, expected);
	g_assert_true(manifest->recorded[KIND_ACCELERATOR]);
	g_assert_false(manifest->recorded[KIND_HOST]);
}

static void test_written_by_hand(void)
{
	g_autoptr(Manifest) manifest = parse(PACKAGE("'name': 'A_b', 'version': '1', 'source': "
						     "'https://u:p@a.test/x', 'why': 0"),
					     NULL);
	const Package *package = manifest_find(manifest, KIND_PYPI, "a-b");

	g_assert_cmpstr(package->source, ==, "https://a.test/x");
	g_assert_cmpint(package->origin, ==, ORIGIN_URL);
	g_assert_cmpuint(manifest->notes->len, ==, 1);
	g_assert_nonnull(strstr(manifest->notes->pdata[0], "why"));
}

static void test_refuses(const void *data)
{
	const struct refusal *c = data;
	g_autoptr(GError) error = NULL;

	g_assert_null(parse(c->text, &error));
	g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT);
	g_autofree char *start = g_strndup(error->message, strlen(c->message));
	g_assert_cmpstr(start, ==, c->message);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/manifest-json/round-trip", test_round_trip);
	g_test_add_func("/manifest-json/written-by-hand", test_written_by_hand);
	for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
		g_autofree char *path =
			g_strconcat("/manifest-json/refuses/", refusals[i].label, NULL);

		g_test_add_data_func(path, &refusals[i], test_refuses);
	}
	return g_test_run();
}
