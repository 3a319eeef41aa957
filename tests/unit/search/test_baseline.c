#include "../table.h"
#include "search/evidence/baseline.h"

static const struct row {
	const char *label;
	const char *good[3];
	const char *run;
	const char *difference;
} rows[] = {
	{ "same", { "loss 0.5\n" }, "loss   0.50\n\n", NULL },
	{ "within", { "loss=0.5," }, "loss=0.500001,", NULL },
	{ "beyond", { "a\nloss 0.5" }, "a\nloss 0.51", "loss in out, line 2: 0.51, was 0.5" },
	{ "sign",
	  { "[ 1.5 2 ]" },
	  "[-1.5 3]",
	  "a value in out, line 1: -1.5, was 1.5 (and 1 more)" },
	{ "small", { "lr 1e-9" }, "lr 2e-9", "lr in out, line 1: 2e-9, was 1e-9" },
	{ "with-unit", { "size 1.0MB" }, "size 1.000001MB", NULL },
	{ "other-unit", { "size 1MB" }, "size 1kB", "size in out, line 1: \"1kB\", was \"1MB\"" },
	{ "becomes-nan", { "loss 0.5" }, "loss nan", "loss in out, line 1: nan, was 0.5" },
	{ "stays-nan", { "loss nan" }, "loss NaN", NULL },
	{ "infinities", { "x inf" }, "x -inf", "x in out, line 1: -inf, was inf" },
	{ "word", { "ok True" }, "ok False", "line 1 in out: \"ok False\", was \"ok True\"" },
	{ "added-line", { "x 1" }, "hello\nx 1", "line 1 in out: \"hello\", was absent" },
	{ "lost-line", { "x 1\nx 2" }, "x 1", "line 2 in out: absent, was \"x 2\"" },
	{ "version", { "torch 2.1.0+cpu" }, "torch 2.10.1rc1", NULL },
	{ "thousands",
	  { "n 1.234.567" },
	  "n 1.334.567",
	  "n in out, line 1: \"1.334.567\", was \"1.234.567\"" },
	{ "progress-bar", { "1%\r100%\r\n" }, "1%\r50%\r100%\r\n", NULL },
	{ "clock", { "10:01 x 1", "10:02 x 1" }, "10:07 x 1", NULL },
	{ "beside-an-id",
	  { "run a3f9,x=1 /tmp/abc", "run 77b0,x=1 /tmp/xyz" },
	  "run 1234,x=2 /tmp/q",
	  "x in out, line 1: 2, was 1" },
	{ "noisy", { "x 1", "x 1.1" }, "x 9", NULL },
	{ "noisy-to-nan", { "x 1", "x 1.1" }, "x nan", "x in out, line 1: nan, was 1" },
	{ "sometimes-nan", { "x 1", "x nan", "x 1.1" }, "x nan", NULL },
	{ "random-words", { "red\nx 1", "blue\nx 1" }, "green\nx 1", NULL },
	{ "retries", { "try 1\nx 1", "try 1\ntry 2\nx 1" }, "x 1", NULL },
	{ "after-retries",
	  { "try 1\nx 1", "try 1\ntry 2\nx 1" },
	  "try 1\ntry 2\ntry 3\nx 2",
	  "x in out, line 4: 2, was 1" },
};

static Readout *read_text(GPtrArray *owner, const char *text)
{
	Readout *readout = readout_new("out");

	readout_add_text(readout, text);
	g_ptr_array_add(owner, readout);
	return readout;
}

static void test_compare(const void *data)
{
	const struct row *row = data;
	g_autoptr(GPtrArray) all = readout_list_new();
	g_autoptr(Baseline) baseline =
		baseline_new(read_text(all, row->good[0]), DEFAULT_TOLERANCE);

	for (size_t i = 1; i < G_N_ELEMENTS(row->good) && row->good[i]; i++)
		baseline_learn(baseline, read_text(all, row->good[i]));

	g_autoptr(Measurement) found = baseline_compare(baseline, read_text(all, row->run));
	g_autofree char *text = found ? measurement_to_text(found) : NULL;

	g_assert_cmpstr(text, ==, row->difference);
	/* No run that it has learnt from differs, or the good end would fail. */
	for (guint i = 0; i < all->len - 1; i++)
		g_assert_null(baseline_compare(baseline, all->pdata[i]));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD_TABLE("/baseline", rows, test_compare);
	return g_test_run();
}
