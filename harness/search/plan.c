#include "search/plan.h"

#include "search/ask.h"
#include "search/evidence/ends.h"
#include "search/evidence/outage.h"
#include "search/evidence/twin.h"
#include "search/packages/fix.h"
#include "search/packages/mix.h"
#include "search/packages/pin_needs.h"
#include "search/packages/releases.h"
#include "search/packages/remedy.h"
#include "search/seek.h"
#include "search/suite/suite.h"

#include <math.h>

enum {
	MOST_CAUSES = 8,
	SUSPECTS_LOOKED_UP = 10,
};

/* Adds a confirmed cause to the findings, or gives up. */
static Step add_cause(Search *search, Candidate *bad)
{
	Finding *finding;
	Step step = seek_cause(search, bad, &finding);

	if (step != STEP_DONE)
		return step;
	finding->serves = bad == search->bad ? NULL : pin_needs_find_owner(finding);
	g_ptr_array_add(search->findings->causes, finding);
	return STEP_DONE;
}

static Step plan_fix(Search *search)
{
	Step step = add_cause(search, search->bad);

	if (step != STEP_DONE || !search->options.map_stages)
		return step;
	return fix_map_stages(search->findings->causes->pdata[0]);
}

/* Finds a cause and pins it back, until the bad end passes. */
static Step plan_regression(Search *search)
{
	Findings *findings = search->findings;
	RemedyState state = REMEDY_FAILS;
	Candidate *bad = search->bad;

	while (state == REMEDY_FAILS && findings->causes->len < MOST_CAUSES) {
		Step step = add_cause(search, bad);

		if (step == STEP_WAITING)
			return STEP_WAITING;
		if (step == STEP_GAVE_UP)
			break;

		Finding *finding = findings->causes->pdata[findings->causes->len - 1];
		if (remedy_try(finding, &state) == STEP_WAITING)
			return STEP_WAITING;
		if (finding->pinned)
			findings->remedy = bad = finding->pinned;
	}

	findings->remedy_passes = state == REMEDY_PASSES;
	if (findings->remedy_passes && (remedy_drop_needless(search) == STEP_WAITING ||
					remedy_drop_leftovers(search) == STEP_WAITING))
		return STEP_WAITING;
	for (guint i = 0; search->options.find_fix && i < findings->causes->len; i++) {
		if (fix_find(findings->causes->pdata[i]) == STEP_WAITING)
			return STEP_WAITING;
	}
	return findings->causes->len > 0 ? STEP_DONE : STEP_GAVE_UP;
}

static Step add_release_bits(Search *search, Pair ends, const Ranked *change, double *bits)
{
	const Package *from = mix_pin(ends.before, change->id);
	const Package *to = mix_pin(ends.after, change->id);
	g_autoptr(GPtrArray) between = NULL;

	if (!releases_exist(from, to))
		return STEP_DONE;
	if (releases_between(search, change->id, from, to, &between) == STEP_WAITING)
		return STEP_WAITING;
	*bits += change->weight * log2(between->len + 1.0);
	return STEP_DONE;
}

/* Estimates the runs for one clean cause, and makes none. */
static Step plan_dry_run(Search *search)
{
	Pair ends = { search->good, search->bad };
	Question *question = &search->findings->first;
	double package_bits = 0;
	double release_bits = 0;
	double looked_up = 0;

	if (search->options.seeks_fix)
		ends = (Pair){ search->bad, search->good };
	search->closest = ends;
	question_init(question, search, search->good, search->bad);
	if (!changes_between(question, ends))
		return STEP_WAITING;

	g_autoptr(GArray) ranked = rank_changes(question, ends);
	for (guint i = 0; i < ranked->len; i++) {
		const Ranked *change = &g_array_index(ranked, Ranked, i);

		package_bits -= change->weight * log2(change->weight);
		if (i >= SUSPECTS_LOOKED_UP)
			continue;
		if (add_release_bits(search, ends, change, &release_bits) == STEP_WAITING)
			return STEP_WAITING;
		looked_up += change->weight;
	}
	search->runs_left = RUNS_OF_ENDS + log2(search->options.waypoints + 1.0) + package_bits +
			    (looked_up > 0 ? release_bits / looked_up : 0) + RUNS_TO_CONFIRM;
	return findings_give_up(search->findings, VERDICT_INCONCLUSIVE, "A dry run tests nothing");
}

Step plan_bisection(Search *search)
{
	if (search->options.dry_run)
		return plan_dry_run(search);
	if (search->options.by_test) {
		gboolean applies;
		Step step = suite_plan(search, &applies);

		if (applies)
			return step;
	}
	/* Where no run can be asked for, the plan goes on, to tell what is known without one. */
	if (outage_check(search) == STEP_DONE)
		twin_check_new_failures(search);
	if (search->open->len > 0)
		return STEP_WAITING;

	Step step = search->options.good ? STEP_DONE : ends_find_good(search);
	if (step != STEP_DONE)
		return step;
	return search->options.seeks_fix ? plan_fix(search) : plan_regression(search);
}
