#include "model/signature.h"
#include "run/failure.h"

#define TRACEBACK "Traceback (most recent call last):\n"
#define FRAME(path) "  File \"/env/lib/python3.9/site-packages/" path "\", line 1, in f\n    f()\n"

static const struct log_case {
	const char *label, *log, *signature, *modules;
} log_cases[] = {
	{ "nothing", "error: no\n", .signature = NULL },
	{ "cut-short", TRACEBACK FRAME("a.py"), .signature = NULL },
	{ "chained",
	  TRACEBACK FRAME(
		  "a.py") "KeyError: 'a'\n\nDuring handling of the above exception:\n\n" TRACEBACK
		  FRAME("b/x.py") FRAME("c.py") FRAME("b/y.py") "b.errors.Bad: no\nmore\n",
	  "Bad: no", "b c" },
	{ "no-message", TRACEBACK FRAME("a.py") "AssertionError\nbye\n", "AssertionError", "a" },
	{ "blank-first-line", TRACEBACK "ImportError: \n\nwrong ABI\n", "ImportError: wrong ABI",
	  "" },
	{ "colour", TRACEBACK "\033[1;35mOSError\033[0m: no\r\n", "OSError: no", "" },
	{ "pytest",
	  "/env/site-packages/earlier.py:1: in f\n____ test_it ____\n>       outer.work()\n\n"
	  "../env/site-packages/outer.py:3: in work\n_ _ _ _\n"
	  ">       raise OSError\nE       OSError: no\nE       more\n\n"
	  "../env/site-packages/inner/x.py:3: OSError\n",
	  "OSError: no", "inner outer" },
	{ "pytest-assert", "E       assert 1 == 2\nE        +  where 1 = f()\n",
	  "AssertionError: assert N == N", "" },
	{ "pytest-syntax", "E     File \"a.py\", line 1\nE       f(\nE   SyntaxError: bad\n",
	  "SyntaxError: bad", "" },
};

static char *join_modules(Failure *failure)
{
	g_ptr_array_add(failure->modules, NULL);
	return g_strjoinv(" ", (char **)failure->modules->pdata);
}

static void test_log(const void *data)
{
	const struct log_case *c = data;
	g_autoptr(Failure) failure = failure_from_log(c->log);

	if (!c->signature) {
		g_assert_null(failure);
		return;
	}

	g_autofree char *signature = signature_of_exception(failure->type, failure->message);
	g_autofree char *modules = join_modules(failure);

	g_assert_cmpstr(signature, ==, c->signature);
	g_assert_cmpstr(modules, ==, c->modules);
}

static void test_dump_puts_current_thread_first(void)
{
	g_autoptr(Failure) dump = failure_from_dump(
		"Fatal Python error: Aborted\n\nThread 0x1 (most recent call first):\n" FRAME(
			"idle.py") "\nCurrent thread 0x2 (most recent call first):\n" FRAME("a/"
											    "b.py")
			FRAME("c.py"));
	g_autofree char *modules = join_modules(dump);

	g_assert_cmpstr(modules, ==, "a c idle");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(log_cases); i++) {
		g_autofree char *path = g_strconcat("/failure/log/", log_cases[i].label, NULL);

		g_test_add_data_func(path, &log_cases[i], test_log);
	}
	g_test_add_func("/failure/dump", test_dump_puts_current_thread_first);
	return g_test_run();
}
