#include "run/record.h"

static void test_escapes(void)
{
	g_autoptr(Record) record = record_parse("start\t7\ta\\\\n\\tb\\nc\n");

	g_assert_cmpstr(record->prefixes[0], ==, "a\\n\tb\nc");
}

static void test_cut_within_an_escape(void)
{
	g_autoptr(Record) record = record_parse("start\t7\t/venv\\\n");

	g_assert_cmpstr(record->prefixes[0], ==, "/venv\\");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/record/escapes", test_escapes);
	g_test_add_func("/record/cut-within-an-escape", test_cut_within_an_escape);
	return g_test_run();
}
