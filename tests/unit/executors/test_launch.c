#include "bench.h"

#include "base/file.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>

/* The script calls outer.work(), which calls inner.work(), which does as the row says. */
static const struct ending {
	const char *label, *body;
	Status status;
	const char *signature, *traceback;
	double timeout;
	const char *pattern;
} endings[] = {
	{ "pass", "pass", .status = STATUS_PASS },
	{ "exit-0", "sys.exit()", .status = STATUS_PASS },
	{ "cannot-test", "sys.exit(125)", .status = STATUS_UNTESTABLE },
	{ "exception", "raise TypeError(f'\\n{object()!r}\\tin {os.getpid()}\\nmore')", STATUS_FAIL,
	  "TypeError: <object object at 0x...> in N", .traceback = "inner outer" },
	{ "chained", "raise KeyError('a') from OSError('b')", STATUS_FAIL, "KeyError: 'a'",
	  .traceback = "inner outer" },
	{ "missing-module", "import gone", STATUS_FAIL,
	  "ModuleNotFoundError: No module named 'gone'", .traceback = "inner outer" },
	{ "own-hook", "sys.excepthook = sys.__excepthook__; 1 / 0", STATUS_FAIL,
	  "ZeroDivisionError: division by zero", .traceback = "inner outer" },
	{ "exit-text", "sys.exit('only 3 rows')", STATUS_FAIL,
	  .signature = "SystemExit: only N rows" },
	{ "exit-status", "sys.exit(3)", STATUS_FAIL, .signature = "exit status 3" },
	{ "child-may-fail", "os.system('python -c 1/0'); sys.exit(3)", STATUS_FAIL,
	  .signature = "exit status 3: ZeroDivisionError: division by zero" },
	{ "abort", "os.abort()", STATUS_FAIL, "signal SIGABRT", .traceback = "inner outer" },
	{ "hang", "os.fork() or (os.setsid(), time.sleep(300)); time.sleep(300)", STATUS_FAIL,
	  "timeout", "inner outer", .timeout = 2 },
	{ "watchdog", "faulthandler.dump_traceback_later(0.1, exit=True); time.sleep(300)",
	  STATUS_FAIL, "timeout", .traceback = "inner outer" },
	{ "flood", "print('x\\n' * 3000000); raise OSError('late')", STATUS_FAIL,
	  .signature = "OSError: late" },
	{ "credential", "raise OSError('https://me:pw@host.invalid')", STATUS_FAIL,
	  .signature = "OSError: https://host.invalid" },
	{ "pattern", "print('Check failed: 1'); os.abort()", STATUS_FAIL, "failed: \\d",
	  .pattern = "failed: \\d" },
	{ "other-than-pattern", "os.abort()", STATUS_FAIL, "signal SIGABRT",
	  .pattern = "failed: \\d" },
};

static void check_ending(const Bench *bench, const struct ending *c, const char *command)
{
	g_autoptr(Case) subject = bench_case(bench, "import outer\nouter.work()\n", command);

	subject->pattern = g_strdup(c->pattern);
	subject->timeout = c->timeout;

	g_autoptr(Outcome) outcome = bench_launch(bench, subject);
	g_autofree char *traceback =
		outcome->traceback ? g_strjoinv(" ", outcome->traceback) : NULL;

	g_assert_cmpstr(outcome->signature, ==, c->signature);
	g_assert_cmpint(outcome->status, ==, c->status);
	g_assert_true(outcome->started && outcome->cold);
	g_assert_true(g_strv_contains((const char *const *)outcome->loaded, "inner"));
	g_assert_cmpuint(strlen(outcome->log), <, 200000);
	if (c->traceback)
		g_assert_cmpstr(traceback, ==, c->traceback);
}

static void test_ending(const void *data)
{
	const struct ending *c = data;
	g_autoptr(Bench) bench = bench_new();
	g_autofree char *inner = g_strconcat(
		"import faulthandler, os, sys, time\ndef work():\n    ", c->body, "\n", NULL);

	bench_write(bench->packages, "inner/__init__.py", inner);
	bench_write(bench->packages, "outer.py", "import inner\ndef work():\n    inner.work()\n");
	check_ending(bench, c, NULL);
	check_ending(bench, c, "python case.py");
	check_ending(bench, c, "sh -c 'python case.py; exit $?'");
}

static const struct structure {
	const char *label, *source, *command;
	FailureKind kind;
	const char *missing;
	int signal;
} structures[] = {
	{ "script", "import os.gone", NULL, FAILURE_EXCEPTION, .missing = "os.gone" },
	{ "command", "import gone", "python case.py", FAILURE_EXCEPTION, .missing = "gone" },
	{ "log", "import gone", "python -I case.py", FAILURE_EXCEPTION, .missing = "gone" },
	{ "main-module", "", "python -m gone", FAILURE_EXCEPTION, .missing = "gone" },
	{ "last-line", "import gone", "sh -c 'python -I case.py; exit 7'", FAILURE_EXIT_STATUS,
	  .missing = "gone" },
	{ "missing-name", "from os import gone", .kind = FAILURE_EXCEPTION },
	{ "signal", "import os; os.abort()", NULL, FAILURE_SIGNAL, .signal = SIGABRT },
	{ "signal-in-shell", "import os; os.abort()", "sh -c 'python case.py; exit $?'",
	  FAILURE_SIGNAL, .signal = SIGABRT },
};

static void test_structure_outlasts_a_pattern(const void *data)
{
	const struct structure *c = data;
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) subject = bench_case(bench, c->source, c->command);

	subject->pattern = g_strdup("gone|Abort");

	g_autoptr(Outcome) outcome = bench_launch(bench, subject);

	g_assert_true(outcome->by_pattern);
	g_assert_cmpstr(outcome->signature, ==, subject->pattern);
	g_assert_cmpint(outcome->kind, ==, c->kind);
	g_assert_cmpstr(outcome->missing_module, ==, c->missing);
	g_assert_cmpint(outcome_crash_signal(outcome), ==, c->signal);
}

static void test_chain(void)
{
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) subject = bench_case(bench,
					     "import a.b\n"
					     "try: a.b.work(9)\n"
					     "except KeyError as error: raise "
					     "OSError('https://me:pw@host.invalid') from error\n",
					     NULL);

	bench_write(bench->packages, "a/b.py",
		    "def work(n):\n    return work(n - 1) if n else {}[0]\n");

	g_autoptr(Outcome) outcome = bench_launch(bench, subject);

	g_assert_cmpuint(outcome->exceptions->len, ==, 2);

	const Exception *last = outcome_exception(outcome);
	const Exception *cause = outcome->exceptions->pdata[1];
	const StackFrame *raised = last->frames->pdata[0];
	const StackFrame *inner = cause->frames->pdata[0];

	g_assert_cmpstr(last->message, ==, "https://host.invalid");
	assert_glob(raised->file, "*/case.py");
	g_assert_cmpint(raised->line, ==, 3);
	g_assert_true(exception_is(cause, "KeyError") && cause->is_cause);
	g_assert_cmpuint(cause->frames->len, ==, 2);
	g_assert_cmpstr(inner->function, ==, "work");
	g_assert_cmpstr(inner->module, ==, "a.b");
}

static void test_script_is_main(void)
{
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) subject = bench_case(
		bench,
		"import multiprocessing, sys, sibling\n"
		"def double(x: int): return 2 * x\n"
		"if __name__ == '__main__':\n"
		"    assert sys.argv == [__file__] and double.__annotations__['x'] is int\n"
		"    with multiprocessing.get_context('spawn').Pool(1) as pool:\n"
		"        print('lastgood-metric: 9\\nlastgood-metric:', pool.apply(double, "
		"[0.25]))\n"
		"    sys.exit('done')\n",
		NULL);

	bench_write(bench->folder, "sibling.py", "");

	g_autoptr(Outcome) outcome = bench_launch(bench, subject);

	g_assert_cmpstr(outcome->signature, ==, "SystemExit: done");
	g_assert_cmpfloat(outcome->metric, ==, 0.5);
	g_assert_false(bench_has(bench->folder, "__pycache__"));
}

/* The runner compiles a script by a shortcut, which no case may be able to tell. */
static const struct compilation {
	const char *label, *source, *log;
} compilations[] = {
	{ "nested-code", "def outer():\n    return lambda: 1 / 0\nouter()()\n",
	  "*case.py\", line 3*case.py\", line 2, in <lambda>\n    return lambda: 1 / 0\n*" },
	{ "runs-once", "\"Doc.\"\nprint(__doc__, __name__)\n", "Doc. __main__\n" },
	{ "leaves-no-trace",
	  "import sys, warnings\nwarnings.warn('mild')\nprint(sys.getprofile())\n",
	  "*UserWarning: mild*\nNone\n" },
	{ "coding-line", "# coding: cp1252\nprint(ord('\x80'))\n", "8364\n" },
	{ "future", "from __future__ import annotations\nx: unknown\nprint(__annotations__['x'])\n",
	  "unknown\n" },
	{ "warning", "assert (len, 1)\nprint('ran')\n", "*case.py:1: SyntaxWarning*\nran\n" },
	{ "syntax-error", "print('ran')\nif\n", "  File \"*case.py\", line 2\n*SyntaxError*" },
	{ "empty", "", "" },
};

static void test_compilation(const void *data)
{
	const struct compilation *c = data;
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) subject = bench_case(bench, c->source, NULL);
	g_autoptr(Outcome) outcome = bench_launch(bench, subject);

	assert_glob(outcome->log, c->log);
	g_assert_null(strstr(outcome->log, "_lastgood_"));
	g_assert_null(strstr(outcome->log, "<string>"));
}

static void test_an_audit_hook_may_forbid_the_shortcut(void)
{
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) subject = bench_case(bench, "print('ran')\n", NULL);

	bench_write(bench->packages, "hardening.pth", "import hardening\n");
	bench_write(bench->packages, "hardening.py",
		    "import sys\n"
		    "def forbid(event, arguments): assert event != 'sys.setprofile'\n"
		    "getattr(sys, 'addaudithook', id)(forbid)\n");

	g_autoptr(Outcome) outcome = bench_launch(bench, subject);

	g_assert_null(outcome->signature);
	assert_glob(outcome->log, "*ran\n");
	g_assert_null(strstr(outcome->log, "ran\nran"));
}

static void test_children_of_a_script_are_recorded(void)
{
	g_autoptr(Bench) bench = bench_new();
	g_autofree char *modules = g_build_filename(bench->folder, "modules", NULL);
	g_autoptr(Case) subject =
		bench_case(bench, "import os\nos.system('python -c \"import theirs\"')\n", NULL);

	bench_write(modules, "sitecustomize.py", "print('customised')");
	bench_write(modules, "theirs.py", "print('imported')");
	g_setenv("PYTHONPATH", modules, TRUE);

	g_autoptr(Outcome) outcome = bench_launch(bench, subject);

	g_unsetenv("PYTHONPATH");
	g_assert_cmpstr(outcome->log, ==, "customised\ncustomised\nimported\n");
	g_assert_true(g_strv_contains((const char *const *)outcome->loaded, "theirs"));
}

static void write_release(const Bench *bench, const char *source)
{
	g_autofree char *path = g_build_filename(bench->packages, "library.py", NULL);
	const struct timespec same_time[] = { { .tv_sec = 1000 }, { .tv_sec = 1000 } };

	bench_write(bench->packages, "library.py", source);
	g_assert_no_errno(utimensat(AT_FDCWD, path, same_time, 0));
}

static void test_bytecode_is_kept_but_never_stale(void)
{
	const char *script = "import sys\n"
			     "sys.addaudithook(lambda event, about: event == 'compile' and\n"
			     "    print('compiled', about[1]))\n"
			     "import library, sibling";
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) subject = bench_case(bench, script, "python case.py");

	bench_write(bench->folder, "sibling.py", "");
	write_release(bench, "assert 1");

	g_autoptr(Outcome) first = bench_launch(bench, subject);
	g_autoptr(Outcome) second = bench_launch(bench, subject);

	write_release(bench, "assert 0");

	g_autoptr(Outcome) third = bench_launch(bench, subject);

	g_assert_cmpint(first->status, ==, STATUS_PASS);
	g_assert_nonnull(strstr(first->log, "/library.py"));
	g_assert_null(strstr(second->log, "/library.py"));
	g_assert_cmpstr(third->signature, ==, "AssertionError: at `assert 0`");
	g_assert_false(bench_has(bench->folder, "__pycache__"));
}

static void test_bytecode_hides_no_warning(void)
{
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) lenient = bench_case(bench, "import library", "python -W ignore case.py");
	g_autoptr(Case) strict = bench_case(bench, "import library", "python -W error case.py");

	write_release(bench, "assert 1 is 1");

	g_autoptr(Outcome) first = bench_launch(bench, lenient);
	g_autoptr(Outcome) second = bench_launch(bench, strict);

	g_assert_cmpint(first->status, ==, STATUS_PASS);
	g_assert_true(g_str_has_prefix(second->signature, "SyntaxError"));
}

static void test_variables(void)
{
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Manifest) manifest = manifest_new();
	g_autofree char *modules = g_build_filename(bench->folder, "modules", NULL);
	g_autoptr(Case) subject =
		bench_case(bench,
			   "import os, sys\n"
			   "assert os.environ['VIRTUAL_ENV'] == sys.prefix\n"
			   "print(*map(os.getenv, ['XLA_FLAGS', 'JAX_PLATFORMS', 'CHAINED']))\n",
			   "python case.py");
	g_autoptr(Job) job = bench_job(bench, subject);

	job->manifest = manifest_ref(manifest);
	bench_write(modules, "sitecustomize.py", "import os; os.environ['CHAINED'] = 'yes'");
	g_setenv("PYTHONPATH", modules, TRUE);
	g_setenv("PYTHONHOME", "/no/such/folder", TRUE);
	g_setenv("XLA_FLAGS", "ours", TRUE);
	g_unsetenv("JAX_PLATFORMS");

	g_autoptr(Outcome) inherited = bench_launch_job(bench, job);

	manifest_put(manifest, package_new(KIND_VARIABLE, "JAX_PLATFORMS", "cpu"));

	g_autoptr(Outcome) recorded = bench_launch_job(bench, job);

	g_unsetenv("PYTHONPATH");
	g_unsetenv("PYTHONHOME");
	g_assert_cmpstr(inherited->log, ==, "ours None yes\n");
	g_assert_cmpstr(recorded->log, ==, "None cpu yes\n");
}

static void test_command_is_not_in_the_trial(void)
{
	g_autoptr(Bench) bench = bench_new();
	g_autofree char *other = g_file_read_link(bench->lease.python, NULL);
	g_autofree char *base = g_path_is_absolute(other) ? g_shell_quote(other) : NULL;
	g_autofree char *command = g_strconcat(base ? base : bench_python(), " case.py", NULL);
	g_autoptr(Case) missing = bench_case(bench, "", "no-such-tool -x");
	g_autoptr(Case) foreign = bench_case(bench, "", command);
	g_autoptr(Outcome) not_found = bench_launch(bench, missing);
	g_autoptr(Outcome) elsewhere = bench_launch(bench, foreign);

	g_assert_cmpint(not_found->status, ==, STATUS_UNTESTABLE);
	g_assert_false(not_found->started);
	assert_glob(not_found->reason, "*'no-such-tool'*not on PATH");
	g_assert_cmpint(elsewhere->status, ==, STATUS_UNTESTABLE);
	assert_glob(elsewhere->reason, "*not that of the trial environment*");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
		g_autofree char *path = g_strconcat("/launch/ending/", endings[i].label, NULL);

		g_test_add_data_func(path, &endings[i], test_ending);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(compilations); i++) {
		g_autofree char *path =
			g_strconcat("/launch/compilation/", compilations[i].label, NULL);

		g_test_add_data_func(path, &compilations[i], test_compilation);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(structures); i++) {
		g_autofree char *path =
			g_strconcat("/launch/structure/", structures[i].label, NULL);

		g_test_add_data_func(path, &structures[i], test_structure_outlasts_a_pattern);
	}
	g_test_add_func("/launch/chain", test_chain);
	g_test_add_func("/launch/script-is-main", test_script_is_main);
	g_test_add_func("/launch/audit-hook", test_an_audit_hook_may_forbid_the_shortcut);
	g_test_add_func("/launch/children", test_children_of_a_script_are_recorded);
	g_test_add_func("/launch/bytecode", test_bytecode_is_kept_but_never_stale);
	g_test_add_func("/launch/bytecode-warnings", test_bytecode_hides_no_warning);
	g_test_add_func("/launch/variables", test_variables);
	g_test_add_func("/launch/command-is-not-in-the-trial", test_command_is_not_in_the_trial);
	return g_test_run();
}
