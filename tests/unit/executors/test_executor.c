#include "bench.h"

#include "base/error.h"
#include "base/process/network.h"
#include "base/process/process.h"
#include "run/job.h"

#include <unistd.h>

static void set_target(const Bench *bench, Case *subject, const char *fields)
{
	g_autofree char *json =
		g_strdup_printf("{'schema': 1, 'title': 't'%s}", fields ? fields : "");

	g_free(subject->target);
	subject->target = g_build_filename(bench->folder, "mine", NULL);
	bench_write(subject->target, "target.json", g_strdelimit(json, "'", '"'));
}

static Outcome *run_live(const Bench *bench, const Case *subject, gboolean without_isolation)
{
	g_autoptr(Job) job = bench_job(bench, subject);
	g_autoptr(Manifest) layers = manifest_new();
	g_autoptr(GError) error = NULL;

	job->without_isolation = without_isolation;
	manifest_put(layers, package_new(KIND_ACCELERATOR, "abacus", "1"));

	Outcome *outcome =
		job_run(&bench->context, NULL, &(Host){ .layers = layers }, job, NULL, &error);

	g_assert_no_error(error);
	return outcome;
}

static const struct target_case {
	const char *label, *script, *fields, *prelude, *check;
	Status status;
	gboolean unstarted;
	const char *reason, *log;
} target_cases[] = {
	{ "order", "print(globals().get('x')); raise SystemExit", .prelude = "x = 1; print(0)",
	  .check = "print(x)", .log = "0\nNone\n1\n" },
	{ "prelude-raises", "", .prelude = "raise OSError('no device')",
	  .status = STATUS_UNTESTABLE, .unstarted = TRUE,
	  .reason = "the target mine could not be set up: OSError: no device" },
	{ "prelude-exits", "", .prelude = "raise SystemExit('no device')",
	  .status = STATUS_UNTESTABLE, .unstarted = TRUE, .reason = "*set up: no device" },
	{ "prelude-aborts", "", .prelude = "import os; os.abort()", .status = STATUS_UNTESTABLE,
	  .unstarted = TRUE, .reason = "*SIGABRT" },
	{ "check-raises", "", .check = "assert 0, 'unused'", .status = STATUS_FAIL,
	  .reason = "AssertionError: unused" },
	{ "check-skipped", "import os; os._exit(0)", .check = "", .status = STATUS_UNTESTABLE,
	  .reason = "*before the target's check" },
	{ "variables-and-wrapper", "import os; print(os.environ['A'], os.environ['B'])",
	  ", 'variables': {'A': '1'}, 'wrapper': ['env', 'B=2']", .log = "1 2\n" },
	{ "wrapper-runs-nothing", "", ", 'wrapper': ['true']", .status = STATUS_UNTESTABLE,
	  .unstarted = TRUE },
	{ "accelerator-present", "", ", 'accelerator': 'abacus'", .status = STATUS_PASS },
	{ "accelerator-absent", "", ", 'accelerator': 'tpu'", .status = STATUS_UNTESTABLE,
	  .unstarted = TRUE, .reason = "*needs a tpu*" },
};

static void test_target(const void *data)
{
	const struct target_case *c = data;
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) subject = bench_case(bench, c->script, NULL);

	set_target(bench, subject, c->fields);
	if (c->prelude)
		bench_write(subject->target, "prelude.py", c->prelude);
	if (c->check)
		bench_write(subject->target, "check.py", c->check);

	g_autoptr(Outcome) outcome = run_live(bench, subject, FALSE);

	if (c->reason)
		assert_glob(outcome->reason, c->reason);
	if (c->log)
		g_assert_cmpstr(outcome->log, ==, c->log);
	g_assert_cmpint(outcome->status, ==, c->status);
	g_assert_cmpint(outcome->in_check, ==, c->check && c->status == STATUS_FAIL);
	g_assert_cmpint(outcome->started, ==, !c->unstarted);
}

static void test_nothing_gains_files(void)
{
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) subject = bench_case(bench, "import library; open('out', 'w')", NULL);
	g_autofree char *runs = g_build_filename(bench->context.cache_dir, "runs", NULL);

	bench_write(bench->packages, "library.py", "");
	g_clear_pointer(&subject->directory, g_free);

	g_autoptr(Outcome) outcome = run_live(bench, subject, FALSE);

	g_assert_cmpint(outcome->status, ==, STATUS_PASS);
	g_assert_false(bench_has(bench->packages, "__pycache__"));
	g_assert_false(bench_has(bench->folder, "out") || bench_has(".", "out"));
	g_assert_no_errno(rmdir(runs));
}

static void test_recorder_is_written_again(void)
{
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) subject = bench_case(bench,
					     "import os, _lastgood_recorder as recorder\n"
					     "print(os.path.exists(recorder.__cached__))\n"
					     "open(recorder.__file__, 'w').write('damaged')\n",
					     NULL);
	g_autoptr(Outcome) first = run_live(bench, subject, FALSE);
	g_autoptr(Outcome) second = run_live(bench, subject, FALSE);

	g_assert_cmpint(first->status, ==, STATUS_PASS);
	g_assert_cmpint(second->status, ==, STATUS_PASS);
	g_assert_cmpstr(second->log, ==, "False\n");
}

static void run_side_by_side(const char *script, const char *fields)
{
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) subject = bench_case(bench, script, NULL);
	g_autoptr(Executor) executor =
		local_executor_new(&(ExecutorSetup){ &bench->context, .width = 3 });
	g_autoptr(Host) host = job_measure_host();
	gboolean ended[3] = { 0 };
	Submission submissions[G_N_ELEMENTS(ended)];

	set_target(bench, subject, fields);
	subject->timeout = 60;

	g_autoptr(Job) job = bench_job(bench, subject);

	for (size_t i = 0; i < G_N_ELEMENTS(submissions); i++) {
		submissions[i] = (Submission){ .job = job, .tag = &ended[i] };
		executor->submit(executor, &submissions[i]);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(submissions); i++) {
		Submission *next;
		g_autoptr(Outcome) outcome = executor->wait(executor, &next, NULL);

		g_assert_cmpint(outcome->status, ==, STATUS_PASS);
		g_assert_cmpstr(outcome->host_hash, ==, host->hash);
		*(gboolean *)next->tag = TRUE;
	}
	g_assert_true(ended[0] && ended[1] && ended[2]);
}

static void test_parallel(void)
{
	run_side_by_side("import glob, os, time\n"
			 "os.mkdir(f'here-{os.getpid()}')\n"
			 "while len(glob.glob('here-*')) < 3: time.sleep(0.01)\n",
			 NULL);
}

static void test_exclusive(void)
{
	run_side_by_side("import os, time; os.mkdir('busy'); time.sleep(0.2); os.rmdir('busy')",
			 ", 'exclusive': true");
}

static void test_infrastructure_error_is_retried(void)
{
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) subject = bench_case(bench,
					     "import os\n"
					     "if not os.path.exists('tried'):\n"
					     "    os.mkdir('tried')\n"
					     "    os.remove(os.environ['LASTGOOD_RECORD'])\n",
					     NULL);
	g_autoptr(Outcome) outcome = run_live(bench, subject, FALSE);
	g_autoptr(Job) job = bench_job(bench, subject);
	Submission submission = { .job = job };
	const Context no_cache = { .cache_dir = "/dev/null/cache", .cancel_fd = -1 };
	g_autoptr(Executor) executor =
		local_executor_new(&(ExecutorSetup){ &no_cache, .width = 1 });
	g_autoptr(GError) error = NULL;
	Submission *failed = NULL;

	g_assert_cmpint(outcome->status, ==, STATUS_PASS);
	executor->submit(executor, &submission);
	g_assert_null(executor->wait(executor, &failed, &error));
	g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE);
	g_assert_true(failed == &submission);
}

/* Runs only where test_without_namespaces() puts it. */
static void test_confined(void)
{
	g_autoptr(Bench) bench = bench_new();
	g_autoptr(Case) subject = bench_case(bench, "", NULL);

	set_target(bench, subject, ", 'isolation': 'network'");

	g_autoptr(Outcome) isolated = run_live(bench, subject, FALSE);
	g_autoptr(Outcome) opted_out = run_live(bench, subject, TRUE);

	set_target(bench, subject, ", 'isolation': 'network', 'isolation_required': true");

	g_autoptr(Outcome) required = run_live(bench, subject, TRUE);

	g_assert_cmpint(opted_out->status, ==, STATUS_PASS);
	if (network_is_isolated()) {
		g_assert_cmpint(isolated->status, ==, STATUS_PASS);
		g_assert_cmpint(required->status, ==, STATUS_PASS);
		return;
	}
	g_assert_false(isolated->started || required->started);
	assert_glob(isolated->reason, "*sudo*unprivileged_userns=0*SYS_ADMIN*--no-isolation*");
	assert_glob(required->reason, "*SYS_ADMIN*never runs on the host's network");
}

/* In a user namespace of its own, which may make no others and has no capabilities. */
static void test_without_namespaces(const void *already_isolated)
{
	const char *confine = "echo 0 >/proc/sys/user/max_user_namespaces && "
			      "exec setpriv --bounding-set=-all --inh-caps=-all \"$0\" confined";
	g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
	const ProcessSpec spec = {
		.argv = (const char *const[]){ "unshare", "-Ur", "sh", "-c", confine, self, NULL },
		.merge_output = TRUE,
		.private_network = already_isolated != NULL,
	};
	g_autoptr(ProcessResult) result = process_run(&(Context){ .cancel_fd = -1 }, &spec, NULL);

	if (!result || (result->exit_status > 0 && !strstr(result->out, "1..1"))) {
		g_test_skip("this user may not make namespaces");
		return;
	}
	assert_glob(result->out, "*\nok 1 /executor/confined*");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	if (g_strcmp0(argv[1], "confined") == 0) {
		g_test_add_func("/executor/confined", test_confined);
		return g_test_run();
	}
	for (size_t i = 0; i < G_N_ELEMENTS(target_cases); i++) {
		g_autofree char *path =
			g_strconcat("/executor/target/", target_cases[i].label, NULL);

		g_test_add_data_func(path, &target_cases[i], test_target);
	}
	g_test_add_func("/executor/nothing-gains-files", test_nothing_gains_files);
	g_test_add_func("/executor/recorder-is-written-again", test_recorder_is_written_again);
	g_test_add_func("/executor/parallel", test_parallel);
	g_test_add_func("/executor/exclusive", test_exclusive);
	g_test_add_func("/executor/retry", test_infrastructure_error_is_retried);
	g_test_add_data_func("/executor/namespace-refused", NULL, test_without_namespaces);
	g_test_add_data_func("/executor/namespace-not-needed", "yes", test_without_namespaces);
	return g_test_run();
}
