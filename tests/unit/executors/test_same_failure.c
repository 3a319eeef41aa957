/* A real Python fails with two releases of a library, and same_failure() compares the outcomes. */
#include "bench.h"

#include "base/json.h"
#include "formats/records/outcome_json.h"
#include "model/same_failure.h"
#include "model/signature.h"

#define PLAIN "import lib\nlib.work()\n"
#define TASK "import lib\ndef task(): lib.work()\n"
#define CHILD(options) \
	"import subprocess, sys\nsubprocess.run([sys.executable, " options ", check=True)\n"
#define RANDOM_NAME "raise OSError('cannot lock job-%s.tmp' % NAME)"
#define LOOKUP                                      \
	"if NOTICE: raise AttributeError(NOTICE)\n" \
	"    raise AttributeError(\"module 'lib' has no attribute 'tree_map'\")\nNOTICE = "

/* The outcome as the journal gives it back. */
static Outcome *fail_with(const Bench *bench, const Case *subject, const char *body)
{
	g_autofree char *source = g_strconcat("def work():\n    ", body, "\n", NULL);

	bench_write(bench->packages, "lib.py", source);

	g_autoptr(Outcome) outcome = bench_launch(bench, subject);
	g_autoptr(json_t) json = outcome_to_json(outcome);

	g_assert_cmpint(outcome->status, ==, STATUS_FAIL);
	return outcome_from_json(json, NULL);
}

static void assert_same(const Outcome *a, const Outcome *b, gboolean same)
{
	if (same_failure(a, b) != same || same_failure(b, a) != same)
		g_error("%s: %s | %s", same ? "differ" : "the same", a->signature, b->signature);
}

static const struct pair {
	const char *label;
	gboolean same;
	const char *first, *second, *script;
} pairs[] = {
	{ "reworded", TRUE, "raise ValueError('unsupported layout')",
	  .second = "pass\n    raise ValueError(\n'this layout is not allowed any more')" },
	{ "moved", TRUE, "raise KeyError('layout')",
	  .second = "check()\ndef check():\n    raise KeyError('layout')" },
	{ "newly-wrapped", TRUE, "raise KeyError('layout')",
	  .second = "try:\n        raise KeyError('layout')\n"
		    "    except KeyError as error: raise OSError('no') from error" },
	{ "set", TRUE, "raise ValueError(\"Missing: {'head', 'norm', 'bias'}\")",
	  .second = "raise ValueError(\"Missing: {'bias', 'head', 'norm'}\")" },
	{ "random-name", TRUE, RANDOM_NAME "\nNAME = 'qzkfhwab'",
	  .second = RANDOM_NAME "\nNAME = 'uiwpnrte'" },
	{ "random-name-with-digits", TRUE, RANDOM_NAME "\nNAME = '31kfh2ab'",
	  .second = RANDOM_NAME "\nNAME = 'u7wp0rte'" },
	{ "notice-of-removal", TRUE, LOOKUP "'lib.tree_map was removed'", .second = LOOKUP "None" },
	{ "first-importer", TRUE, "import broken", "pass", PLAIN "import broken\n" },
	{ "group-in-any-order", TRUE, "raise ExceptionGroup('g', [KeyError('a'), OSError('b')])",
	  .second = "raise ExceptionGroup('g', [OSError('b'), KeyError('a')])" },

	{ "other-value", FALSE, RANDOM_NAME "\nNAME = 'reader'",
	  .second = RANDOM_NAME "\nNAME = 'writer'" },
	{ "unrelated", FALSE, "raise OSError('data file missing')",
	  .second = "raise OSError('wrong layout')" },
	{ "other-type", FALSE, "raise OSError('wrong layout')",
	  .second = "raise TypeError('wrong layout')" },
	{ "other-removal", FALSE, LOOKUP "'lib.tree_map2 was removed'", .second = LOOKUP "None" },
	{ "other-key", FALSE, "raise KeyError('layout')", .second = "raise KeyError('weight')" },
	{ "other-module", FALSE, "import gone_abcdfg", .second = "import gone_hjklmn" },
	{ "neighbouring-check", FALSE,
	  "a, b = 1, 0\n    if a: raise OSError('wrong number of rows')\n"
	  "    if b: raise OSError('wrong number of columns')",
	  .second = "a, b = 0, 1\n    if a: raise OSError('wrong number of rows')\n"
		    "    if b: raise OSError('wrong number of columns')" },
	{ "short-message-elsewhere", FALSE, "1 / 0", .second = "mean()\ndef mean(): return 2 / 0" },
	{ "other-line", FALSE, "global n; n += 1; assert n < 1, 'too far apart'\nn = 0",
	  "global n; n += 1; assert n < 2, 'too far apart'\nn = 0", PLAIN "lib.work()\n" },
	{ "other-line-of-exit", FALSE, "return 1", "return 2",
	  "import lib, sys\nif lib.work() == 1: sys.exit('wrong')\nsys.exit('wrong')\n" },
	{ "other-member", FALSE, "raise ExceptionGroup('g', [KeyError('a'), OSError('b')])",
	  .second = "raise ExceptionGroup('g', [KeyError('a'), OSError('c')])" },
	{ "other-handled", FALSE, "raise KeyError('a')", "raise OSError('b')",
	  "import lib\ntry: lib.work()\nexcept Exception: raise RuntimeError('it failed')\n" },
	{ "other-handled-by-exit", FALSE, "raise KeyError('a')", "raise OSError('b')",
	  "import lib, sys\ntry: lib.work()\nexcept Exception: sys.exit('it failed')\n" },
	{ "other-output-of-a-tool", FALSE, "return 'no device'", "return 'wrong flag'",
	  "import lib, subprocess\n"
	  "subprocess.run('cat; false', shell=True, input=lib.work(), text=True, check=True,\n"
	  "               capture_output=True)\n" },
};

static gboolean lacks_groups(const Bench *bench, const char *source)
{
	return strstr(source, "ExceptionGroup") &&
	       g_regex_match_simple("python3\\.([7-9]|10)/", bench->packages, 0, 0);
}

static void test_pair(const void *data)
{
	const struct pair *c = data;
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) subject = bench_case(bench, c->script ? c->script : PLAIN, NULL);

	if (lacks_groups(bench, c->first)) {
		g_test_skip("this Python has no ExceptionGroup");
		return;
	}
	bench_write(bench->packages, "broken.py", "raise OSError('wrong ABI')\n");

	g_autoptr(Outcome) first = fail_with(bench, subject, c->first);
	g_autoptr(Outcome) second = fail_with(bench, subject, c->second);

	assert_same(first, second, c->same);
}

static const struct wrapper {
	const char *label, *script;
	const char *wrapper; /* the signature without a root, as a glob */
} wrappers[] = {
	{ "from",
	  "import lib\ntry: lib.work()\n"
	  "except Exception as error: raise RuntimeError('no model') from error\n",
	  "RuntimeError: no model" },
	{ "group",
	  "import lib\ntry: lib.work()\nexcept Exception as error: caught = error\n"
	  "raise ExceptionGroup('tasks', [ExceptionGroup('inner', [caught])])\n",
	  "ExceptionGroup: tasks*" },
	{ "captured-child", CHILD("'-I', '-c', 'import lib; lib.work()'], capture_output=True"),
	  "CalledProcessError: Command *" },
	{ "pool",
	  TASK "import multiprocessing\nif __name__ == '__main__':\n"
	       "    with multiprocessing.Pool(1) as pool: pool.apply(task)\n",
	  .wrapper = NULL },
	{ "futures",
	  TASK "from concurrent.futures import ProcessPoolExecutor\nif __name__ == '__main__':\n"
	       "    with ProcessPoolExecutor(1) as pool: pool.submit(task).result()\n",
	  .wrapper = NULL },
	{ "relayed",
	  "import lib, traceback\ntry: lib.work()\nexcept Exception: text = "
	  "traceback.format_exc()\n"
	  "raise RuntimeError('Caught in worker 0.\\nOriginal ' + text)\n",
	  .wrapper = NULL },
	{ "child", CHILD("'-c', 'import lib; lib.work()'], stderr=subprocess.DEVNULL"),
	  "CalledProcessError: Command *" },
};

static void check_wrapper(const Bench *bench, const struct wrapper *c, const char *command)
{
	g_autoptr(Case) subject = bench_case(bench, c->script, command);
	g_autoptr(Outcome) first = fail_with(bench, subject, "raise KeyError('layout')");
	g_autoptr(Outcome) again = fail_with(bench, subject, "pass\n    raise KeyError('layout')");
	g_autoptr(Outcome) other = fail_with(bench, subject, "raise KeyError('device')");
	const Root *root = first->roots->pdata[0];

	assert_glob(first->signature, "KeyError: 'layout'*");
	g_assert_cmpstr(root->package, ==, "lib");
	assert_same(first, again, TRUE);
	assert_same(first, other, FALSE);
	g_assert_false(signature_matches(first->signature, other->signature));
	if (!c->wrapper)
		return;

	/* What was stored of it while only the wrapper was known. */
	const char *old = strstr(first->signature, SIGNATURE_WRAPPER) + strlen(SIGNATURE_WRAPPER);

	assert_glob(old, c->wrapper);
	assert_same(first, &(Outcome){ STATUS_FAIL, .signature = (char *)old }, TRUE);
	assert_glob(first->reason, "*, caused by KeyError: 'layout'");
}

static void test_wrapper(const void *data)
{
	const struct wrapper *c = data;
	g_autoptr(Bench) bench = bench_new();

	if (lacks_groups(bench, c->script)) {
		g_test_skip("this Python has no ExceptionGroup");
		return;
	}
	check_wrapper(bench, c, NULL);
	/* Without the recorder there is only the log, which does not show what a child hid. */
	if (!strstr(c->label, "child"))
		check_wrapper(bench, c, "python -I case.py");
}

static void test_a_child_lacks_a_module(void)
{
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) subject = bench_case(bench, CHILD("'-c', 'import gone']"), NULL);
	g_autoptr(Outcome) outcome = bench_launch(bench, subject);

	g_assert_cmpstr(outcome->missing_module, ==, "gone");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
		g_autofree char *path = g_strconcat("/same-failure/pair/", pairs[i].label, NULL);

		g_test_add_data_func(path, &pairs[i], test_pair);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++) {
		g_autofree char *path =
			g_strconcat("/same-failure/wrapper/", wrappers[i].label, NULL);

		g_test_add_data_func(path, &wrappers[i], test_wrapper);
	}
	g_test_add_func("/same-failure/child-lacks-a-module", test_a_child_lacks_a_module);
	return g_test_run();
}
