#include "search/suite/explain.h"

#include "search/estimate.h"
#include "search/evidence/focus.h"
#include "search/evidence/outage.h"
#include "search/packages/mix.h"
#include "search/packages/pin_needs.h"
#include "search/seek.h"
#include "search/suite/attribute.h"
#include "search/suite/sample.h"

enum {
	/* Whole runs that must agree before a test is believed to depend on its company. */
	GOOD_RUNS_IN_COMPANY = 2,
	BAD_RUNS_IN_COMPANY = 3,
	/* So many tests with one signature are tried in vain before the rest are let go. */
	TRIES_FOR_EACH_KIND = 3,
};

typedef struct {
	Search *search;
	Candidate *bad;
	GArray *open;
	GHashTable *unexplained;
	GHashTable *tries; /* in vain, by signature */
} Explaining;

static Step seek_in_focus(const Explaining *job, Focus focus, Finding **found)
{
	focus_set(job->search, focus);
	outage_check(job->search);
	if (job->search->open->len > 0)
		return STEP_WAITING;
	return seek_cause(job->search, job->bad, found);
}

/* For a test whose ends do not differ when it runs without the rest of the suite. */
static Step seek_in_company(const Explaining *job, Focus focus, Finding **found)
{
	Search *search = job->search;
	g_autoptr(GPtrArray) good_runs = whole_runs(search, search->good);
	g_autoptr(GPtrArray) bad_runs = whole_runs(search, job->bad);
	Tally good = whole_tally(good_runs, focus.test);
	Tally bad = whole_tally(bad_runs, focus.test);

	if (good.passes < good_runs->len || bad.failures < bad_runs->len)
		return findings_give_up(
			search->findings, VERDICT_FLAKY,
			"The test is flaky: with the whole suite it passed %u of %u runs in the "
			"good environment, and failed %u of %u in the bad one",
			good.passes, good_runs->len, bad.failures, bad_runs->len);
	if (bad_runs->len < BAD_RUNS_IN_COMPANY)
		return whole_run(search, job->bad, PURPOSE_ENDS);
	if (good_runs->len < GOOD_RUNS_IN_COMPANY)
		return whole_run(search, search->good, PURPOSE_ENDS);
	focus.whole = TRUE;
	return seek_in_focus(job, focus, found);
}

static gboolean is_whole_suite(const Search *search, const GPtrArray *sample)
{
	g_autoptr(GPtrArray) runs = whole_runs(search, search->good);

	if (search->options.always_whole)
		return TRUE;
	return runs->len > 0 && sample->len >= ((const TestResults *)runs->pdata[0])->all->len;
}

static Step seek_for_test(const Explaining *job, Focus focus, Finding **found)
{
	const Findings *findings = job->search->findings;
	Step step = seek_in_focus(job, focus, found);

	if (step == STEP_GAVE_UP && !focus.whole &&
	    (findings->verdict == VERDICT_NOT_REPRODUCED ||
	     findings->verdict == VERDICT_GOOD_FAILS)) {
		step = seek_in_company(job, focus, found);
		if (step == STEP_DONE)
			(*found)->in_company = TRUE;
	}
	return step;
}

static gboolean blame_alike(const Finding *a, const Finding *b)
{
	for (guint i = 0; a->edges->len == b->edges->len && i < a->edges->len; i++) {
		const Edge *one = a->edges->pdata[i];
		const Edge *other = b->edges->pdata[i];
		guint id = one->lead;

		if (id != other->lead ||
		    mix_pin(one->pair.before, id) != mix_pin(other->pair.before, id) ||
		    mix_pin(one->pair.after, id) != mix_pin(other->pair.after, id))
			return FALSE;
	}
	return a->edges->len == b->edges->len;
}

/* What breaks only tests that pass at the bad end is no cause of its failures. */
static const Package *find_served_pin(const Finding *finding)
{
	const Search *search = finding->question.search;
	g_autoptr(GPtrArray) runs = whole_runs(search, search->bad);
	g_autofree const char **ids =
		(const char **)g_hash_table_get_keys_as_array(finding->tests, NULL);

	for (size_t i = 0; ids[i]; i++) {
		if (whole_tally(runs, ids[i]).failures > 0)
			return pin_needs_find_owner(finding);
	}

	const Package *owner = pin_needs_find_owner(finding);
	const Edge *edge = ((const Finding *)search->findings->causes->pdata[0])->edges->pdata[0];
	return owner ? owner
		     : pair_subject((Pair){ edge->pair.after, edge->pair.before }, edge->lead);
}

/* Takes the finding. */
static void add_finding(Search *search, Finding *finding)
{
	GPtrArray *causes = search->findings->causes;

	for (guint i = 0; i < causes->len; i++) {
		Finding *known = causes->pdata[i];

		if (!blame_alike(known, finding))
			continue;

		g_autofree void **ids = g_hash_table_get_keys_as_array(finding->tests, NULL);
		for (size_t j = 0; ids[j]; j++)
			g_hash_table_add(known->tests, ids[j]);
		finding_free(finding);
		return;
	}
	if (finding->question.bad != search->bad)
		finding->serves = find_served_pin(finding);
	g_ptr_array_add(causes, finding);
}

static void close_tests(GArray *open, GHashTable *answered)
{
	guint kept = 0;

	for (guint i = 0; i < open->len; i++) {
		Regression regression = g_array_index(open, Regression, i);

		if (!g_hash_table_contains(answered, regression.id))
			g_array_index(open, Regression, kept++) = regression;
	}
	g_array_set_size(open, kept);
}

static void give_up_on(const Explaining *job, Focus focus)
{
	const char *reason = job->search->findings->reason;
	guint tries = GPOINTER_TO_UINT(g_hash_table_lookup(job->tries, focus.signature)) + 1;

	g_hash_table_insert(job->tries, (char *)focus.signature, GUINT_TO_POINTER(tries));
	for (guint i = 0; tries >= TRIES_FOR_EACH_KIND && i < job->open->len; i++) {
		const Regression *other = &g_array_index(job->open, Regression, i);

		if (strcmp(other->failure->signature, focus.signature) == 0)
			g_hash_table_insert(job->unexplained, (char *)other->id,
					    g_strdup_printf("The test fails in the same way as %s, "
							    "so it was not bisected separately",
							    focus.test));
	}
	g_hash_table_insert(job->unexplained, (char *)focus.test, g_strdup(reason));
	close_tests(job->open, job->unexplained);
}

static Step explain_one(const Explaining *job, const Regression *chosen)
{
	Search *search = job->search;
	const Focus focus = { chosen->id, is_whole_suite(search, search->sample),
			      chosen->failure->signature };
	g_autoptr(Finding) finding = NULL;
	Step step = seek_for_test(job, focus, &finding);

	if (step == STEP_GAVE_UP)
		give_up_on(job, focus);
	if (step != STEP_DONE)
		return step;

	/* The cause stands even if the runs end before all its tests are known. */
	step = attribute_tests(finding, job->open);
	close_tests(job->open, finding->tests);
	add_finding(search, g_steal_pointer(&finding));
	return step;
}

Step explain_tests(Search *search, Candidate *bad, GArray *open, GHashTable *unexplained)
{
	g_autoptr(GHashTable) tries = g_hash_table_new(g_str_hash, g_str_equal);
	const Explaining job = { search, bad, open, unexplained, tries };
	Step step = STEP_DONE;

	sample_sort(open);
	while (open->len > 0 && step != STEP_WAITING) {
		g_autoptr(GPtrArray) sample = sample_take(open);
		g_autoptr(GPtrArray) all_ids = g_ptr_array_new();
		g_autoptr(GPtrArray) sample_ids = g_ptr_array_new();

		for (guint i = 0; i < open->len; i++)
			g_ptr_array_add(all_ids, (char *)g_array_index(open, Regression, i).id);
		for (guint i = 0; i < sample->len; i++)
			g_ptr_array_add(sample_ids,
					(char *)((const Regression *)sample->pdata[i])->id);
		search->runs_later = estimate_other_kinds(open);
		search->in_question = all_ids;
		search->sample = sample_ids;
		step = explain_one(&job, sample_choose(search, sample));
		search->in_question = search->sample = NULL;
	}
	return step == STEP_WAITING ? STEP_WAITING : STEP_DONE;
}
