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

	g_autofree char *signature =
		signature_of_exception(failure->last->type, failure->last->message);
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

static void assert_frame(const Exception *exception, guint position, const char *expected)
{
	const StackFrame *frame = exception->frames->pdata[position];
	g_autofree char *text = g_strdup_printf("%s %d %s %s", frame->file, frame->line,
						frame->function ? frame->function : "-",
						frame->module ? frame->module : "-");

	g_assert_cmpstr(text, ==, expected);
}

static void test_chain_in_a_log(void)
{
	const char *log =
		TRACEBACK "  File \"/site-packages/a/b/__init__.py\", line 7, in load\n"
			  "KeyError: 'a'\n"
			  "\nThe above exception was the direct cause of the following "
			  "exception:\n\n" TRACEBACK "  File \"case.py\", line 2, in <module>\n"
			  "  File \"/site-packages/c.py\", line 3, in f\n"
			  "OSError: no\n";
	g_autoptr(Failure) failure = failure_from_log(log);

	g_assert_cmpuint(failure->chain->len, ==, 2);

	const Exception *cause = failure->chain->pdata[1];

	assert_frame(failure->last, 0, "/site-packages/c.py 3 f c");
	assert_frame(failure->last, 1, "case.py 2 <module> -");
	g_assert_true(exception_is(cause, "KeyError") && cause->is_cause);
	assert_frame(cause, 0, "/site-packages/a/b/__init__.py 7 load a.b");
}

static void test_frames_of_pytest(void)
{
	g_autoptr(Failure) failure =
		failure_from_log("___ test_it ___\ntest_a.py:4: in test_it\n"
				 "E   OSError: no\n\nlib/site-packages/x.py:3: OSError\n");

	assert_frame(failure->last, 0, "lib/site-packages/x.py 3 - x");
	assert_frame(failure->last, 1, "test_a.py 4 test_it -");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(log_cases); i++) {
		g_autofree char *path = g_strconcat("/failure/log/", log_cases[i].label, NULL);

		g_test_add_data_func(path, &log_cases[i], test_log);
	}
	g_test_add_func("/failure/dump", test_dump_puts_current_thread_first);
	g_test_add_func("/failure/chain", test_chain_in_a_log);
	g_test_add_func("/failure/pytest-frames", test_frames_of_pytest);
	return g_test_run();
}
