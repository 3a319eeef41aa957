#include "base/error.h"
#include "workflow/case/corpus.h"

static void test_list(void)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GPtrArray) cases = corpus_list(&error);
	const char *previous = "";

	g_assert_no_error(error);
	g_assert_cmpuint(cases->len, >=, 2);
	for (guint i = 0; i < cases->len; i++) {
		const Case *subject = cases->pdata[i];

		g_assert_cmpstr(previous, <, subject->name);
		previous = subject->name;
	}
}

static void test_find(void)
{
	g_autoptr(Case) by_name = corpus_find("cutout", NULL);
	g_autoptr(Case) by_folder = corpus_find("cases/cutout/", NULL);
	g_autoptr(Case) script = corpus_find("cases/cutout/failing.py", NULL);

	g_assert_cmpstr(by_name->hash, ==, by_folder->hash);
	g_assert_cmpstr(by_folder->name, ==, "cutout");
	g_assert_null(script->scripts[SCRIPT_TWIN]);
	g_assert_nonnull(script->directory);
}

static void test_suggestion(void)
{
	g_autoptr(GError) error = NULL;

	g_assert_null(corpus_find("cutuot", &error));
	g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT);
	g_assert_cmpstr(error->message, ==, "there is no case 'cutuot'; did you mean 'cutout'?");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/corpus/list", test_list);
	g_test_add_func("/corpus/find", test_find);
	g_test_add_func("/corpus/suggestion", test_suggestion);
	return g_test_run();
}
