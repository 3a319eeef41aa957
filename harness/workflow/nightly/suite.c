#include "workflow/nightly/suite.h"

#include "model/same_failure.h"

static void nightly_test_free(NightlyTest *test)
{
	outcome_unref(test->failed_before);
	outcome_unref(test->control_failure);
	g_free(test);
}

NightlySuite *nightly_suite_new(void)
{
	NightlySuite *suite = g_new0(NightlySuite, 1);

	suite->environments = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
						    (GDestroyNotify)manifest_unref);
	suite->tests = g_ptr_array_new_with_free_func((GDestroyNotify)nightly_test_free);
	suite->asked = g_ptr_array_new();
	return suite;
}

void nightly_suite_free(NightlySuite *suite)
{
	if (!suite)
		return;
	g_hash_table_unref(suite->environments);
	g_clear_pointer(&suite->histories, g_ptr_array_unref);
	outcome_unref(suite->whole);
	g_ptr_array_unref(suite->tests);
	job_free(suite->job);
	g_ptr_array_unref(suite->asked);
	g_free(suite);
}

static void add_test(NightlySuite *suite, const char *id, const TestHistory *history,
		     const TestResult *first)
{
	static const TestHistory no_history = { 0 };
	NightlyTest *test = g_new0(NightlyTest, 1);

	test->id = id;
	test->history = history ? history : &no_history;
	test->first = first;
	test->failures = first && first->state == TEST_FAILED;
	test->is_fresh = TRUE;
	g_ptr_array_add(suite->tests, test);
}

/* A file that cannot be collected is spoken for by the tests that it is known to hold. */
static void list_tests(NightlySuite *suite)
{
	const TestResults *tonight = suite->whole->tests;
	g_autoptr(GHashTable) spoken_for = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < suite->histories->len; i++) {
		const TestHistory *history = suite->histories->pdata[i];
		const TestResult *result = history->is_listed ? tests_find(tonight, history->id)
							      : tests_get(tonight, history->id);

		if (result || history->is_passing)
			add_test(suite, history->id, history, result);
		g_hash_table_add(spoken_for, (void *)result);
	}
	for (guint i = 0; i < tonight->all->len; i++) {
		const TestResult *result = tonight->all->pdata[i];
		gboolean is_test = strstr(result->id, "::") != NULL;

		if (!g_hash_table_contains(spoken_for, result) &&
		    strcmp(result->id, WHOLE_SUITE) != 0)
			add_test(suite, result->id, NULL, result);
		suite->tests_run +=
			result->state == TEST_PASSED || (result->state == TEST_FAILED && is_test);
	}
}

static gboolean find_good(const Nightly *nightly, const NightlyCell *cell, NightlyTest *test,
			  GError **error)
{
	GHashTable *known = cell->suite->environments;
	const gint64 *night = &test->history->passed;
	g_auto(NightSighting) sighting = { 0 };

	if (!g_hash_table_contains(known, night)) {
		if (!store_find_resolution(nightly->store, cell->track->record->name, *night,
					   &sighting, error))
			return FALSE;

		g_autoptr(Manifest) good = nightly_read_manifest(cell->track, &sighting, error);
		if (!good)
			return FALSE;

		g_autofree char *hash = manifest_hash(good);
		gboolean is_tonights = g_str_equal(hash, cell->planned.manifest_hash);

		g_hash_table_insert(known, (void *)night, is_tonights ? NULL : manifest_ref(good));
	}
	test->good = g_hash_table_lookup(known, night);
	return TRUE;
}

static gboolean look_back(const Nightly *nightly, const NightlyCell *cell, NightlyTest *test,
			  GError **error)
{
	if (test->history->failure) {
		test->failed_before =
			store_load_test_failure(nightly->store, test->history->failure, error);
		if (!test->failed_before)
			return FALSE;
		nightly_forget_lines(test->failed_before);
	}
	test->is_news =
		!test->failed_before || !same_failure(test->failed_before, test->first->failure);
	return !test->is_news || !test->history->passed || find_good(nightly, cell, test, error);
}

gboolean nightly_suite_begin(const Nightly *nightly, NightlyCell *cell, const Outcome *whole,
			     GError **error)
{
	NightlySuite *suite = cell->suite;

	suite->whole = outcome_ref(whole);
	if (!whole->tests)
		return TRUE;
	suite->histories = store_find_test_histories(nightly->store, cell->track->record->name,
						     cell->planned.subject->name, error);
	if (!suite->histories)
		return FALSE;
	list_tests(suite);
	for (guint i = 0; i < suite->tests->len; i++) {
		NightlyTest *test = suite->tests->pdata[i];

		if (test->failures > 0 && !look_back(nightly, cell, test, error))
			return FALSE;
	}
	return TRUE;
}

gboolean nightly_goes_by_test(const NightlyCell *cell)
{
	const NightlySuite *suite = cell->suite;

	if (!suite || !suite->whole)
		return FALSE;
	return suite->tests_run == 0 || suite->whole->status != STATUS_FAIL ||
	       tests_count(suite->whole->tests, TEST_FAILED) > 0;
}

/* In the order that a script has: two failures, the control, and a third failure. */
static NightlyNeed need_of(const NightlyTest *test)
{
	if (!test->is_news || test->passes > 0)
		return NEED_NOTHING;
	if (test->control_failure)
		return test->controls < CONTROL_FAILURES_TO_BELIEVE ? NEED_CONTROL : NEED_NOTHING;
	if (test->good && test->controls == 0 && test->failures + 1 >= FAILURES_TO_BELIEVE)
		return NEED_CONTROL;
	return test->is_fresh && test->failures >= FAILURES_TO_BELIEVE ? NEED_NOTHING : NEED_RUN;
}

/* A control that fails in another way may only lack what an earlier test sets up. */
static gboolean needs_whole_suite(const NightlyTest *test)
{
	return test->needs_company || (test->control_failure &&
				       !same_failure(test->control_failure, test->first->failure));
}

/* The tests that have that need, and for a control the same last good environment. */
static gboolean choose_tests(NightlySuite *suite, NightlyNeed need)
{
	const NightlyTest *first = NULL;

	g_ptr_array_set_size(suite->asked, 0);
	suite->is_control = need == NEED_CONTROL;
	for (guint i = 0; i < suite->tests->len; i++) {
		NightlyTest *test = suite->tests->pdata[i];

		if (need_of(test) != need)
			continue;
		first = first ? first : test;
		if (!suite->is_control || test->good == first->good)
			g_ptr_array_add(suite->asked, test);
	}
	return first != NULL;
}

/* NULL for all. */
static GStrv list_asked(const NightlySuite *suite)
{
	g_autoptr(GStrvBuilder) ids = g_strv_builder_new();

	for (guint i = 0; i < suite->asked->len; i++) {
		const NightlyTest *test = suite->asked->pdata[i];

		if (needs_whole_suite(test))
			return NULL;
		g_strv_builder_add(ids, test->id);
	}
	return g_strv_builder_end(ids);
}

gboolean nightly_suite_submit(const Workspace *workspace, NightlyCell *cell)
{
	NightlySuite *suite = cell->suite;
	const PlannedCell *planned = &cell->planned;

	if (!choose_tests(suite, NEED_CONTROL) && !choose_tests(suite, NEED_RUN))
		return FALSE;

	const NightlyTest *first = suite->asked->pdata[0];

	job_free(suite->job);
	suite->job =
		workspace_make_job(workspace, planned->subject, planned->target, SCRIPT_FAILING,
				   suite->is_control ? first->good : planned->manifest);
	suite->job->by_test = TRUE;
	suite->job->tests = list_asked(suite);
	suite->submission = (Submission){ .job = suite->job, .tag = cell };
	workspace->executor->submit(workspace->executor, &suite->submission);
	return TRUE;
}

static void take_control(NightlyTest *test, const TestResult *result)
{
	outcome_unref(test->control_failure);
	test->control_failure = result && result->failure ? outcome_ref(result->failure) : NULL;
	test->control_passed = result && result->state == TEST_PASSED;
	test->controls++;
	test->is_fresh = FALSE;
}

/*
 * A test that passes alone may depend on other tests. Only a pass in the whole suite shows
 * flakiness.
 */
static void take_repeat(NightlyTest *test, const TestResult *result, gboolean was_alone)
{
	if (result && result->state == TEST_FAILED) {
		test->failures++;
		test->is_fresh = TRUE;
	} else if (was_alone) {
		test->needs_company = TRUE;
	} else {
		test->passes++;
	}
}

void nightly_suite_take(NightlySuite *suite, const Outcome *outcome)
{
	for (guint i = 0; i < suite->asked->len; i++) {
		NightlyTest *test = suite->asked->pdata[i];
		const TestResult *result =
			outcome->tests ? tests_find(outcome->tests, test->id) : NULL;

		if (suite->is_control)
			take_control(test, result);
		else
			take_repeat(test, result, suite->job->tests != NULL);
	}
}
