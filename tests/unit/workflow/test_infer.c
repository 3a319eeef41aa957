#include "../table.h"
#include "workflow/case/infer.h"

static const struct kind_case {
	const char *label, *message, *statement, *kind;
} kind_cases[] = {
	{ "own-assert", "AssertionError: the loss is 3", "assert loss == 1, why", "wrong-result" },
	{ "own-call", "AssertionError: rows differ", "pd.testing.assert_frame_equal(a, b)",
	  "wrong-result" },
	{ "numpy", "AssertionError: Not equal to tolerance rtol=0.1", NULL, "wrong-result" },
	{ "library-assert", "AssertionError: no mesh", "model.fit(rows)", "error" },
	{ "error-in-assert", "KeyError: 'layout'", "assert work(1) == 1", "error" },
};

static void test_kind(const void *data)
{
	const struct kind_case *row = data;
	g_autoptr(json_t) cause = json_pack("{s:s, s:s, s:s?}", "signature", row->message,
					    "message", row->message, "statement", row->statement);
	g_autoptr(json_t) entries = known_failures_infer(cause, NULL);

	g_assert_cmpstr(json_get_text(json_array_get(entries, 0), "kind"), ==, row->kind);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD_TABLE("/infer/kind", kind_cases, test_kind);
	return g_test_run();
}
