#include "../table.h"
#include "formats/outputs/junit_file.h"
#include "formats/outputs/output_file.h"

/* Without a text, the file is a sample that NumPy wrote. */
static const struct row {
	const char *label, *name, *text;
	const char *values; /* or the start of the error */
} rows[] = {
	{ "json", "m.json", "{\"a\": {\"b\": 1e-3, \"c\": [NaN, \"NaN \\\" NaN\"]}, \"d\": [{}]}",
	  "a.b=0.001; the shape of a.c=(2); a.c[0]=NaN; a.c[1]=NaN \" NaN; d[0]={}" },
	{ "json-lines", "m.jsonl", "{\"x\": -Infinity}\n{\"x\": null}\n", "x=-Infinity; x=null" },
	{ "json-cut-short", "m.JSON", "{}\n{\"x\": ", "line 2 is not JSON" },
	{ "json-empty", "m.json", "", "line 1 is not JSON" },
	{ "csv", "m.csv", "a,b\n\n1,\"x,\"\"\ny\"\n",
	  "a, line 1=a; b, line 1=b; a, line 3=1; b, line 3=x,\"\ny" },
	{ "csv-decimal-comma", "m.csv", "Run\na;b\n0,5; 2;\n",
	  "a, line 1=Run; a, line 2=a; b, line 2=b; a, line 3=0.5; b, line 3=2" },
	{ "csv-open-quote", "m.csv", "a\n\"b\n", "line 2: a quotation mark is never closed" },
	{ "column-major", "column-major.npy", NULL,
	  "the shape of array=(2, 3); array[0][0]=0; array[0][1]=1; array[0][2]=2; array[1][0]=3; "
	  "array[1][1]=4; array[1][2]=5" },
	{ "types", "types.npz", NULL,
	  "the shape of half=(4); half[0]=1.5; half[1]=-5.9604644775390625e-08; half[2]=nan; "
	  "half[3]=inf; the shape of signed=(1); signed[0]=-3; the shape of long=(1); long[0]=-5; "
	  "the shape of unsigned=(1); unsigned[0]=200; the shape of flag=(); flag=1; "
	  "the shape of complex=(1, 2); complex[0][0]=1; complex[0][1]=2; "
	  "the shape of words=(2); words[0]=é; words[1]=ab; the shape of empty=(0, 2)" },
	{ "objects", "objects.npy", NULL, "it holds objects" },
	{ "no-npy", "m.npy", "1 2 3", "it is not what numpy.save() writes" },
	{ "no-npz", "m.npz", "1 2 3", "it is not what numpy.savez() writes" },
};

static GBytes *load_sample(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename("tests/samples", folder, name, NULL);
	char *bytes;
	gsize size;

	g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
	return g_bytes_new_take(bytes, size);
}

static char *describe_values(const Readout *readout)
{
	g_autofree char *in_file = g_strconcat(" in ", readout->name, NULL);
	GString *text = g_string_new(NULL);

	for (guint i = 0; i < readout->rows->len; i++) {
		for (guint j = 0; j < row_count(readout->rows->pdata[i]); j++) {
			g_autofree char *name =
				readout_name_value(readout, readout->rows->pdata[i], j);
			g_autofree char *value = row_value(readout->rows->pdata[i], j);

			g_string_append_printf(text, "%s%s=%s", text->len ? "; " : "", name, value);
		}
	}
	g_string_replace(text, in_file, "", 0);
	return g_string_free(text, FALSE);
}

static void test_read(const void *data)
{
	const struct row *row = data;
	g_autoptr(GBytes) content = row->text ? g_bytes_new(row->text, strlen(row->text))
					      : load_sample("output", row->name);
	g_autoptr(GError) error = NULL;
	g_autoptr(Readout) readout = output_read(row->name, content, &error);
	g_autofree char *found =
		readout ? describe_values(readout) : g_strndup(error->message, strlen(row->values));

	g_assert_cmpstr(found, ==, row->values);
}

static void test_array_cut_anywhere(void)
{
	g_autoptr(GBytes) whole = load_sample("output", "column-major.npy");

	for (gsize size = 0; size < g_bytes_get_size(whole); size++) {
		g_autoptr(GBytes) part = g_bytes_new(g_bytes_get_data(whole, NULL), size);

		g_assert_null(output_read("a.npy", part, NULL));
	}
}

static void test_junit(void)
{
	static const char *const expected[] = { "a.B::passes passed", "a.B::fails failed",
						"a.B::skipped skipped", "a.other failed",
						"inner::bare passed" };
	g_autoptr(GBytes) content = load_sample("junit", "mixed.xml");
	g_autoptr(GPtrArray) cases = junit_parse(g_bytes_get_data(content, NULL), NULL);

	g_assert_cmpuint(cases->len, ==, G_N_ELEMENTS(expected));
	for (guint i = 0; i < cases->len; i++) {
		const JunitCase *test = cases->pdata[i];
		g_autofree char *found =
			g_strconcat(test->id, " ", test_state_name(test->state), NULL);

		g_assert_cmpstr(found, ==, expected[i]);
	}

	const JunitCase *failed = cases->pdata[1];
	g_assert_cmpstr(failed->message, ==, "1 < 2");
	g_assert_cmpstr(failed->details->str, ==, "at <here>");
	g_assert_null(junit_parse("<html/>", NULL));
	g_assert_null(junit_parse("<testsuite><testcase name='a'>", NULL));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD_TABLE("/outputs", rows, test_read);
	g_test_add_func("/outputs/array-cut-anywhere", test_array_cut_anywhere);
	g_test_add_func("/outputs/junit", test_junit);
	return g_test_run();
}
