#include "workflow/nightly/suite.h"

#include "model/same_failure.h"

static void judge_failure(const NightlyTest *test, NightResult *result)
{
	const TestHistory *history = test->history;
	const Outcome *control = test->control_failure;

	result->outcome = outcome_ref(test->first->failure);
	if (test->passes > 0) {
		result->state = NIGHT_FLAKY;
		result->detail = g_strdup("it failed, but not when the suite ran again");
	} else if (!test->is_news) {
		result->state = NIGHT_STILL_FAILING;
		result->since = history->since;
	} else if (control || (history->passed && !test->good)) {
		gboolean differs = control && !same_failure(control, result->outcome);

		nightly_call_outage(result, differs ? control->signature : NULL);
	} else {
		nightly_call_new(result, history->judged != 0, test->failed_before);
	}
}

/* A test that stops running is news once, since a release can bring that about too. */
static void judge_absence(const NightlyTest *test, NightResult *result)
{
	result->state = NIGHT_UNTESTABLE;
	result->known = !test->history->is_passing;
	if (result->known)
		result->detail = g_strdup("it is skipped, or is an expected failure (xfail)");
	else
		result->detail = g_strconcat("it passed on the night before, and is now ",
					     test->first ? "skipped" : "gone", NULL);
}

void nightly_judge_tests(Night *night, const NightlyCell *cell)
{
	for (guint i = 0; i < cell->suite->tests->len; i++) {
		NightlyTest *test = cell->suite->tests->pdata[i];
		NightResult *result = night_add_result(night);
		TestState state = test->first ? test->first->state : TEST_NOT_RUN;

		test->result = result;
		result->name = g_strdup(cell->planned.subject->name);
		result->test = g_strdup(test->id);
		result->track = cell->result->track;
		result->seconds = test->first ? test->first->seconds : 0;
		if (state == TEST_PASSED)
			result->state = test->history->failure ? NIGHT_FIXED : NIGHT_PASSING;
		else if (state == TEST_FAILED)
			judge_failure(test, result);
		else
			judge_absence(test, result);
	}
}

void nightly_sum_up(Night *night, const NightlyCell *cell)
{
	const NightlySuite *suite = cell->suite;
	NightResult *summary = cell->result;

	summary->is_suite = TRUE;
	summary->tests_run = suite->tests_run;
	if (!nightly_goes_by_test(cell))
		return;

	summary->state = suite->tests_run > 0 ? NIGHT_PASSING : NIGHT_UNTESTABLE;
	for (guint i = 0; i < suite->tests->len; i++) {
		const NightResult *result = ((NightlyTest *)suite->tests->pdata[i])->result;

		if (result->state != NIGHT_UNTESTABLE)
			summary->state = MIN(summary->state, result->state);
		summary->regression |= result->regression;
		summary->bisection = MAX(summary->bisection, result->bisection);
	}
	if (summary->state == NIGHT_UNTESTABLE)
		return;
	g_clear_pointer(&summary->detail, g_free);
	night_set_aside(night, summary);
}
