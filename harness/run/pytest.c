#include "run/pytest.h"

#include "base/file.h"
#include "base/json.h"

#define EXIT_NO_TESTS 5
#define ENDED_IN_TEST "the process ended in the middle of the test"

static void add_line(GString *lines, const char *kind, const char *id)
{
	g_autoptr(json_t) row = json_pack("[s, o]", kind, json_text(id));
	g_autofree char *text = json_to_text(row, JSON_COMPACT);

	g_string_append_printf(lines, "%s\n", g_strchomp(text));
}

gboolean pytest_prepare(const Job *job, const Scratch *scratch, GStrv *envp, GError **error)
{
	g_autofree char *path = g_build_filename(scratch->root, "tests", NULL);
	g_autoptr(GString) lines = g_string_new(NULL);

	for (char **id = job->tests; id && *id; id++)
		add_line(lines, "only", *id);
	for (guint i = 0; job->tests_done && i < job->tests_done->len; i++)
		add_line(lines, "done", ((const TestResult *)job->tests_done->pdata[i])->id);
	*envp = g_environ_setenv(*envp, "LASTGOOD_TESTS", path, TRUE);
	return file_write(path, lines->str, -1, error);
}

/*
 * A slow suite times out in an arbitrary test, so a test is blamed only if it took most of the
 * time.
 */
static gboolean took_most_time(const FinishedRun *run, const RecordedTest *test)
{
	double now = (double)g_get_real_time() / G_USEC_PER_SEC;

	return now - test->started > run->process->seconds / 2;
}

static void add_unfinished(TestResults *tests, const FinishedRun *run, const RecordedTest *test)
{
	const ProcessResult *process = run->process;
	Outcome *failure;

	tests->cut_short = TRUE;
	if (process->timed_out && !took_most_time(run, test))
		return;
	if (process->timed_out || process->signal) {
		failure = classify_test(run, NULL);
	} else {
		/* Where it was one of xdist's workers, the rest of the log is about other tests. */
		failure = outcome_new(STATUS_FAIL);
		failure->kind = FAILURE_EXIT_STATUS;
		failure->signature = g_strdup(ENDED_IN_TEST);
	}
	tests_add(tests, test->id, TEST_FAILED, 0, failure);
}

static gboolean failed_before_any_test(const FinishedRun *run)
{
	int status = run->process->exit_status;

	return run->record->tests->len == 0 && !run->job->tests_done && status != 0 &&
	       status != EXIT_NO_TESTS;
}

TestResults *pytest_results(const FinishedRun *run)
{
	TestResults *tests = tests_new(run->job->tests != NULL);

	for (guint i = 0; i < run->record->tests->len; i++) {
		const RecordedTest *test = run->record->tests->pdata[i];

		if (test->state == TEST_NOT_RUN)
			add_unfinished(tests, run, test);
		else
			tests_add(tests, test->id, test->state, test->seconds,
				  test->failure ? classify_test(run, test->failure) : NULL);
	}
	if (failed_before_any_test(run))
		tests_add(tests, WHOLE_SUITE, TEST_FAILED, 0, classify_test(run, NULL));
	return tests;
}
