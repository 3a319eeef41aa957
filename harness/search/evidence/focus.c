#include "search/evidence/focus.h"

gboolean focus_takes(Focus focus, const TestResults *tests)
{
	if (!tests)
		return TRUE;
	if (!tests->partial)
		return focus.whole || !focus.test;
	/* A test may behave otherwise in the company of all the others, so the kinds do not mix. */
	return focus.test && !focus.whole && tests_get(tests, focus.test);
}

static const Outcome *see(const Search *search, const Outcome *outcome)
{
	if (!focus_takes(search->focus, outcome->tests))
		return NULL;
	if (!search->focus.test || !outcome->tests)
		return outcome;

	const TestResult *result = tests_find(outcome->tests, search->focus.test);
	if (result && result->state == TEST_FAILED)
		return result->failure;
	return result && result->state == TEST_PASSED ? search->test_passed : search->test_missing;
}

void focus_set(Search *search, Focus focus)
{
	if (!search->options.by_test)
		return;
	search->focus = focus;
	for (guint i = 0; i < search->numbered->len; i++)
		g_ptr_array_set_size(
			((Candidate *)search->numbered->pdata[i])->runs[SCRIPT_FAILING], 0);
	for (guint i = 0; i < search->history->len; i++) {
		Run *run = search->history->pdata[i];

		if (!run->trial || run->script != SCRIPT_FAILING)
			continue;
		run->outcome = see(search, run->trial->outcome);
		if (run->outcome && !run->trial->taken_back)
			g_ptr_array_add(run->candidate->runs[SCRIPT_FAILING], run);
	}
}

GStrv focus_select(const Search *search, Purpose purpose)
{
	if (!search->focus.test || search->focus.whole)
		return NULL;

	gboolean proves =
		purpose == PURPOSE_ENDS || purpose == PURPOSE_CONFIRM || purpose == PURPOSE_CONTROL;
	const GPtrArray *tests = proves ? search->in_question : search->sample;
	GStrv ids = g_new0(char *, tests->len + 1);

	for (guint i = 0; i < tests->len; i++)
		ids[i] = g_strdup(tests->pdata[i]);
	return ids;
}
