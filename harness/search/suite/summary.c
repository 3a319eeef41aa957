#include "search/suite/summary.h"

#include "base/text_order.h"
#include "search/findings.h"
#include "search/suite/whole.h"

static void add_already_failing(Bisection *result, const GPtrArray *good_runs)
{
	const GPtrArray *all = ((const TestResults *)good_runs->pdata[0])->all;

	for (guint i = 0; i < all->len; i++) {
		const TestResult *test = all->pdata[i];

		if (test->state == TEST_FAILED && strcmp(test->id, WHOLE_SUITE) != 0 &&
		    whole_tally(good_runs, test->id).passes == 0)
			g_ptr_array_add(result->already_failing, g_strdup(test->id));
	}
}

/* A file that fails to be collected is left out if its tests are already listed as regressions. */
static void add_unmatched(Bisection *result, const Search *search, const GPtrArray *good_runs,
			  const TestResults *bad)
{
	g_autoptr(GArray) regressions = whole_regressions(search, bad);
	g_autoptr(GHashTable) spoken_for = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < regressions->len; i++)
		g_hash_table_add(spoken_for,
				 (void *)g_array_index(regressions, Regression, i).failure);
	for (guint i = 0; i < bad->all->len; i++) {
		const TestResult *test = bad->all->pdata[i];

		if (test->state == TEST_FAILED && strcmp(test->id, WHOLE_SUITE) != 0 &&
		    !g_hash_table_contains(spoken_for, test->failure) &&
		    tally_judged(whole_tally(good_runs, test->id)) == 0)
			bisection_add_unexplained(
				result, test->id,
				"In the good environment the test is skipped, or has another ID");
	}
}

static void add_count_note(Bisection *result, guint count, const char *first, const char *what)
{
	if (count == 1)
		g_ptr_array_add(result->notes, g_strdup_printf("%s: %s.", what, first));
	else if (count > 1)
		g_ptr_array_add(result->notes,
				g_strdup_printf("%s: %s and %u more.", what, first, count - 1));
}

/* Pinning a package back can make tests vanish, as can the bad end itself. */
static void note_lost(Bisection *result, const TestResults *good, const TestResults *other,
		      const char *what)
{
	const char *first = NULL;
	guint count = 0;

	for (guint i = 0; i < good->all->len; i++) {
		const TestResult *test = good->all->pdata[i];
		const TestResult *now = tests_find(other, test->id);

		if (test->state == TEST_PASSED && (!now || now->state == TEST_SKIPPED) &&
		    count++ == 0)
			first = test->id;
	}
	add_count_note(result, count, first, what);
}

static void note_remedy(Bisection *result, const Search *search, const TestResults *good)
{
	g_autoptr(GPtrArray) runs = whole_runs(search, search->findings->remedy);
	g_autoptr(GArray) failing = whole_lasting_regressions(search, search->findings->remedy);

	if (!failing)
		return;
	if (failing->len > 0)
		add_count_note(result, failing->len, g_array_index(failing, Regression, 0).id,
			       "Failing with the pin");
	note_lost(result, good, runs->pdata[0],
		  "Passing in the good environment, but not run with the pin");
}

void summary_add_tests(Bisection *result, const Search *search)
{
	const Findings *findings = search->findings;
	g_autoptr(GPtrArray) good_runs = whole_runs(search, search->good);
	g_autoptr(GPtrArray) bad_runs = whole_runs(search, search->bad);
	g_auto(GStrv) unexplained = text_sorted_keys(findings->unexplained);

	if (good_runs->len == 0 || bad_runs->len == 0)
		return;
	add_already_failing(result, good_runs);
	for (char **id = unexplained; *id; id++)
		bisection_add_unexplained(result, *id,
					  g_hash_table_lookup(findings->unexplained, *id));
	if (findings->first.focus.test || findings->causes->len == 0)
		add_unmatched(result, search, good_runs, bad_runs->pdata[0]);
	for (guint i = 0; i < findings->causes->len; i++) {
		const Finding *finding = findings->causes->pdata[i];

		add_count_note(result, finding->in_company, finding->question.focus.test,
			       "Bisected with the whole suite, because the test behaves "
			       "differently alone");
	}
	note_lost(result, good_runs->pdata[0], bad_runs->pdata[0],
		  "Passing in the good environment, but not run in the bad one");
	if (findings->remedy)
		note_remedy(result, search, good_runs->pdata[0]);
}
