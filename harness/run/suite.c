#include "run/suite.h"

#include "model/tests.h"

#define MOST_RESTARTS 20
#define MOST_HANGS 3 /* each of which costs the whole timeout */

/* Adds the results of a later start to those of the earlier ones. */
static void add_results(TestResults *tests, const TestResults *later)
{
	for (guint i = 0; i < later->all->len; i++) {
		const TestResult *result = later->all->pdata[i];

		tests_add(tests, result->id, result->state, result->seconds,
			  result->failure ? outcome_ref(result->failure) : NULL);
	}
	tests->cut_short = later->cut_short;
}

/* Takes both. The result is the first start in which a test failed, with the tests of both. */
static Outcome *join(Outcome *earlier, Outcome *later)
{
	gboolean has_failure = tests_count(earlier->tests, TEST_FAILED) > 0;
	double seconds = earlier->seconds + later->seconds;
	double compiling = earlier->compiling + later->compiling;
	Outcome *kept = has_failure ? earlier : later;

	add_results(earlier->tests, later->tests);
	if (!has_failure) {
		tests_free(later->tests);
		later->tests = g_steal_pointer(&earlier->tests);
	}
	kept->seconds = seconds;
	kept->compiling = compiling;
	outcome_unref(has_failure ? later : earlier);
	return kept;
}

static gboolean should_go_on(const TestResults *tests, guint results_before)
{
	guint hangs = 0;

	for (guint i = 0; i < tests->all->len; i++) {
		const Outcome *failure = ((const TestResult *)tests->all->pdata[i])->failure;

		hangs += failure && outcome_timed_out(failure);
	}
	return tests->cut_short && tests->all->len > results_before && hangs < MOST_HANGS;
}

Outcome *suite_launch(const Context *context, const Job *job, const Target *target,
		      const Lease *lease, GError **error)
{
	g_autoptr(Outcome) outcome = launch_job(context, job, target, lease, error);
	guint results = 0;

	if (!outcome || !outcome->tests)
		return g_steal_pointer(&outcome);
	for (int i = 0; i < MOST_RESTARTS && should_go_on(outcome->tests, results); i++) {
		Job rest = *job;

		rest.tests_done = outcome->tests->all;
		results = outcome->tests->all->len;

		g_autoptr(Outcome) later = launch_job(context, &rest, target, lease, error);
		if (!later || !later->tests)
			return g_steal_pointer(&later);
		outcome = join(outcome, g_steal_pointer(&later));
	}
	for (char **id = job->tests; id && *id; id++) {
		if (!tests_get(outcome->tests, *id))
			tests_add(outcome->tests, *id, TEST_NOT_RUN, 0, NULL);
	}
	return g_steal_pointer(&outcome);
}
