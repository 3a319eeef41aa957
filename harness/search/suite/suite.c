#include "search/suite/suite.h"

#include "model/same_failure.h"
#include "model/version.h"
#include "search/ask.h"
#include "search/evidence/ends.h"
#include "search/evidence/focus.h"
#include "search/packages/fix.h"
#include "search/packages/mix.h"
#include "search/packages/remedy.h"
#include "search/suite/explain.h"

enum {
	RUNS_TO_CLEAR_A_SUITE = 3,
	MOST_ROUNDS = 6, /* of pinning back, and explaining what still fails */
};

static gboolean has_passed_whole(const Search *search, const Candidate *candidate)
{
	for (guint i = 0; i < search->history->len; i++) {
		const Run *run = search->history->pdata[i];
		const Outcome *outcome = run->trial ? run->trial->outcome : NULL;

		if (run->candidate == candidate && outcome && outcome->status == STATUS_PASS &&
		    focus_takes((Focus){ 0 }, outcome->tests))
			return TRUE;
	}
	return FALSE;
}

/* Where some test is red on every date, the best one is that on which the most others pass. */
static Step find_good(Search *search)
{
	Step step = ends_find_good(search);
	Candidate *best = NULL;
	guint most = 0;

	for (guint i = 0; step == STEP_GAVE_UP && i < search->options.waypoints; i++) {
		const Query *earlier = ask_waypoint(search, i);

		if (!earlier)
			return STEP_WAITING;
		search->good = earlier->candidate;

		g_autoptr(GArray) regressions = whole_regressions_of_bad_end(search);
		if (regressions->len > most) {
			most = regressions->len;
			best = earlier->candidate;
			search->findings->good_waypoint = (int)i;
		}
	}
	if (step != STEP_GAVE_UP)
		return step;
	search->good = best;
	return best ? STEP_DONE : STEP_GAVE_UP;
}

static gboolean passes_some_test(const Search *search, const Candidate *candidate)
{
	g_autoptr(GPtrArray) runs = whole_runs(search, candidate);

	for (guint i = 0; i < runs->len; i++) {
		if (tests_count(runs->pdata[i], TEST_PASSED) > 0)
			return TRUE;
	}
	return FALSE;
}

/* For a suite with red tests at the good end, of which some may have failed by chance. */
static Step plan_without_regressions(Search *search)
{
	Candidate *ends[] = { search->good, search->bad };

	for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
		if (candidate_count(ends[i], SCRIPT_FAILING) < RUNS_TO_CLEAR_A_SUITE ||
		    candidate_count_fresh(ends[i]) == 0)
			return whole_run(search, ends[i], PURPOSE_ENDS);
	}
	return findings_give_up(search->findings, VERDICT_GOOD_FAILS,
				"No test that passes in the good environment fails in the bad one");
}

/* Whether the mix has the culprit at its last good release, or further back still. */
static gboolean is_pinned_back(const Candidate *mix, const Edge *edge)
{
	const Package *now = mix_pin(mix, edge->lead);
	const Package *good = mix_pin(edge->pair.before, edge->lead);
	const Package *bad = mix_pin(edge->pair.after, edge->lead);

	if (now == good || !now || !good || !bad || now->kind == KIND_VARIABLE)
		return now == good || (!now && bad);

	int way_back = version_compare(good->version, bad->version);
	int beyond = version_compare(now->version, good->version);
	return (way_back < 0 && beyond < 0) || (way_back > 0 && beyond > 0);
}

static Step pin_all(Search *search, Candidate **mix)
{
	const GPtrArray *causes = search->findings->causes;

	for (guint i = 0; i < causes->len; i++) {
		const Finding *finding = causes->pdata[i];
		Candidate *pinned;

		if (is_pinned_back(*mix, finding->edges->pdata[0]))
			continue;
		focus_set(search, finding->question.focus);
		if (remedy_pin_back(finding, *mix, &pinned) == STEP_WAITING)
			return STEP_WAITING;
		*mix = pinned ? pinned : *mix;
	}
	return STEP_DONE;
}

/* No test fails, but the command does, as when the interpreter crashes on its way out. */
static gboolean fails_outside_tests(const Search *search, const Candidate *candidate)
{
	g_autoptr(GPtrArray) runs = whole_runs(search, candidate);

	return tests_count(runs->pdata[0], TEST_FAILED) == 0 &&
	       has_passed_whole(search, search->good) && !has_passed_whole(search, candidate);
}

/* Sets `open` to the tests that still fail with the pins and may yet have a cause; or to NULL. */
static Step try_remedy(Search *search, GArray **open)
{
	Findings *findings = search->findings;

	focus_set(search, (Focus){ 0 });
	search->runs_left = 1;
	search->runs_later = 0;
	if (candidate_count(findings->remedy, SCRIPT_FAILING) == 0)
		return whole_run(search, findings->remedy, PURPOSE_PIN);

	*open = whole_lasting_regressions(search, findings->remedy);
	if (!*open)
		return STEP_DONE;
	findings->remedy_passes = (*open)->len == 0 && passes_some_test(search, findings->remedy) &&
				  !fails_outside_tests(search, findings->remedy);
	for (guint i = (*open)->len; i > 0; i--) {
		if (g_hash_table_contains(findings->unexplained,
					  g_array_index(*open, Regression, i - 1).id))
			g_array_remove_index(*open, i - 1);
	}
	return STEP_DONE;
}

/* Only tests that fail at the user's own bad end are reported as unexplained. */
static Step explain_round(Search *search, Candidate *bad, GArray *open)
{
	g_autoptr(GHashTable) unlisted =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	GHashTable *unexplained = bad == search->bad ? search->findings->unexplained : unlisted;
	Step step = explain_tests(search, bad, open, unexplained);

	for (guint i = 0; search->open->len == 0 && i < open->len; i++)
		g_hash_table_insert(unexplained, (char *)g_array_index(open, Regression, i).id,
				    g_strdup("The search stopped before it reached these tests"));
	return step;
}

/* Takes the regressions. Where no more runs can be had, it still gives the pins, untried. */
static Step plan_causes(Search *search, GArray *regressions)
{
	Findings *findings = search->findings;
	g_autoptr(GArray) open = regressions;
	Candidate *mix = search->bad;

	for (guint round = 0; round < MOST_ROUNDS && open && open->len > 0; round++) {
		Candidate *bad = mix;

		if (explain_round(search, bad, open) == STEP_WAITING && search->open->len > 0)
			return STEP_WAITING;
		if (pin_all(search, &mix) == STEP_WAITING)
			return STEP_WAITING;
		if (mix == bad)
			break;
		findings->remedy = mix;
		g_clear_pointer(&open, g_array_unref);
		if (try_remedy(search, &open) == STEP_WAITING)
			return STEP_WAITING;
	}
	if (findings->causes->len == 0)
		return STEP_GAVE_UP;

	g_clear_pointer(&findings->reason, g_free);
	for (guint i = 0; search->options.find_fix && i < findings->causes->len; i++) {
		Finding *finding = findings->causes->pdata[i];
		g_autoptr(GPtrArray) alone = g_ptr_array_new();

		g_ptr_array_add(alone, (char *)finding->question.focus.test);
		search->in_question = search->sample = alone;
		focus_set(search, finding->question.focus);
		Step step = fix_find(finding);
		search->in_question = search->sample = NULL;
		if (step == STEP_WAITING)
			return STEP_WAITING;
	}
	return STEP_DONE;
}

/* A test that fails at both ends in unlike ways may have met an outage at the good one. */
static gboolean doubts_good_run(const Search *search)
{
	g_autoptr(GPtrArray) good_runs = whole_runs(search, search->good);
	g_autoptr(GPtrArray) bad_runs = whole_runs(search, search->bad);

	if (good_runs->len != 1 || bad_runs->len == 0)
		return FALSE;

	const GPtrArray *all = ((const TestResults *)good_runs->pdata[0])->all;

	for (guint i = 0; i < all->len; i++) {
		const TestResult *good = all->pdata[i];
		const TestResult *bad = tests_find(bad_runs->pdata[0], good->id);

		if (good->failure && bad && bad->failure &&
		    !same_failure(good->failure, bad->failure))
			return TRUE;
	}
	return FALSE;
}

Step suite_plan(Search *search, gboolean *applies)
{
	*applies = TRUE;
	focus_set(search, (Focus){ 0 });

	Step step = search->options.good ? STEP_DONE : find_good(search);
	if (step != STEP_DONE)
		return step;

	if (doubts_good_run(search))
		return whole_run(search, search->good, PURPOSE_ENDS);

	g_autoptr(GArray) regressions = whole_regressions_of_bad_end(search);
	if (regressions->len > 0)
		return plan_causes(search, g_steal_pointer(&regressions));

	g_autoptr(GPtrArray) bad_runs = whole_runs(search, search->bad);
	*applies = bad_runs->len > 0 && passes_some_test(search, search->good) &&
		   !has_passed_whole(search, search->good);
	return *applies ? plan_without_regressions(search) : STEP_DONE;
}
