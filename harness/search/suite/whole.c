#include "search/suite/whole.h"

#include "search/ask.h"
#include "search/evidence/focus.h"

GPtrArray *whole_runs(const Search *search, const Candidate *candidate)
{
	GPtrArray *runs = g_ptr_array_new();

	for (guint i = 0; i < search->history->len; i++) {
		const Run *run = search->history->pdata[i];
		TestResults *tests = run->trial ? run->trial->outcome->tests : NULL;

		if (run->candidate == candidate && tests && !tests->partial &&
		    !run->trial->taken_back)
			g_ptr_array_add(runs, tests);
	}
	return runs;
}

Step whole_run(Search *search, Candidate *candidate, Purpose purpose)
{
	focus_set(search, (Focus){ 0 });
	return ask_run(search, candidate, SCRIPT_FAILING, purpose);
}

Tally whole_tally(const GPtrArray *runs, const char *id)
{
	Tally tally = { 0 };

	for (guint i = 0; i < runs->len; i++) {
		const TestResult *result = tests_find(runs->pdata[i], id);
		TestState state = result ? result->state : TEST_NOT_RUN;

		tally.passes += state == TEST_PASSED;
		tally.failures += state == TEST_FAILED;
		tally.others += state != TEST_PASSED && state != TEST_FAILED;
	}
	return tally;
}

GArray *whole_regressions(const Search *search, const TestResults *run)
{
	g_autoptr(GPtrArray) good_runs = whole_runs(search, search->good);
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	GArray *regressions = g_array_new(FALSE, FALSE, sizeof(Regression));

	for (guint i = 0; i < good_runs->len; i++) {
		const GPtrArray *all = ((const TestResults *)good_runs->pdata[i])->all;

		for (guint j = 0; j < all->len; j++) {
			const TestResult *good = all->pdata[j];
			const TestResult *bad =
				good->state == TEST_PASSED ? tests_find(run, good->id) : NULL;

			if (!bad || bad->state != TEST_FAILED || !g_hash_table_add(seen, good->id))
				continue;

			Regression found = { good->id, bad->failure,
					     MAX(good->seconds, bad->seconds) };
			g_array_append_val(regressions, found);
		}
	}
	return regressions;
}

GArray *whole_regressions_of_bad_end(const Search *search)
{
	g_autoptr(GPtrArray) runs = whole_runs(search, search->bad);

	for (guint i = 0; i < runs->len; i++) {
		g_autoptr(GArray) regressions = whole_regressions(search, runs->pdata[i]);

		if (regressions->len > 0)
			return g_steal_pointer(&regressions);
	}
	return g_array_new(FALSE, FALSE, sizeof(Regression));
}

GArray *whole_lasting_regressions(const Search *search, const Candidate *candidate)
{
	g_autoptr(GPtrArray) runs = whole_runs(search, candidate);

	if (runs->len == 0)
		return NULL;

	g_autoptr(GArray) first = whole_regressions(search, runs->pdata[0]);
	GArray *lasting = g_array_new(FALSE, FALSE, sizeof(Regression));

	for (guint i = 0; i < first->len; i++) {
		const Regression *regression = &g_array_index(first, Regression, i);

		if (whole_tally(runs, regression->id).passes == 0)
			g_array_append_val(lasting, *regression);
	}
	return lasting;
}
