#include "search/plan.h"

#include "search/ask.h"
#include "search/evidence/confirm.h"
#include "search/evidence/ends.h"
#include "search/packages/cause.h"
#include "search/packages/fix.h"
#include "search/packages/releases.h"
#include "search/packages/remedy.h"

#include <math.h>

enum {
	MOST_CAUSES = 8,
	RUNS_OF_ENDS = 2,
	RUNS_TO_CONFIRM = 5,
	USUAL_RUNS_FOR_RELEASE = 4,
	SUSPECTS_LOOKED_UP = 10,
};

/* Adds a confirmed cause to the findings, or gives up. */
static gboolean add_cause(Search *search, Mix *bad)
{
	Findings *findings = search->findings;
	gboolean is_first = findings->causes->len == 0;
	Question question;
	gboolean differ;

	search->runs_left = RUNS_OF_ENDS + log2(mix_distance(search->good, bad) + 1.0) / 2 +
			    USUAL_RUNS_FOR_RELEASE + RUNS_TO_CONFIRM;
	search->narrowest = (Pair){ search->good, bad };
	question_init(&question, search, search->good, bad);

	gboolean settled =
		ends_settle(&question, is_first ? search->options.signature : NULL, &differ);
	if (is_first) {
		findings->first = question;
		findings->ends_differ = differ;
	}
	if (!settled || !differ)
		return settled;

	g_autoptr(Finding) finding = finding_new(&question);
	if (!cause_find(finding, is_first && search->options.good && search->options.waypoints > 0))
		return FALSE;
	if (finding->edges->len == 0)
		return findings_give_up(
			findings, VERDICT_INCONCLUSIVE,
			"The cause is among %u changes, but no environment with "
			"only some of them could be judged",
			mix_distance(search->narrowest.before, search->narrowest.after));
	g_ptr_array_add(findings->causes, g_steal_pointer(&finding));
	return TRUE;
}

static gboolean plan_fix(Search *search)
{
	if (!add_cause(search, search->bad))
		return FALSE;
	return search->findings->reason || !search->options.map_stages ||
	       fix_map_stages(search->findings->causes->pdata[0]);
}

/* Finds a cause and pins it back, until the bad end passes. */
static gboolean plan_regression(Search *search)
{
	Findings *findings = search->findings;
	RemedyState state = REMEDY_FAILS;
	Mix *bad = search->bad;

	while (state == REMEDY_FAILS && findings->causes->len < MOST_CAUSES) {
		if (!add_cause(search, bad))
			return FALSE;
		if (findings->reason)
			break;

		Finding *finding = findings->causes->pdata[findings->causes->len - 1];
		if (!remedy_try(finding, &state))
			return FALSE;
		if (finding->pinned)
			findings->remedy = bad = finding->pinned;
	}

	findings->remedy_passes = state == REMEDY_PASSES;
	if (findings->remedy_passes &&
	    !(remedy_drop_needless(search) && remedy_drop_leftovers(search)))
		return FALSE;
	for (guint i = 0; search->options.find_fix && i < findings->causes->len; i++) {
		if (!fix_find(findings->causes->pdata[i]))
			return FALSE;
	}
	return TRUE;
}

static gboolean add_release_bits(Search *search, Pair ends, const Ranked *change, double *bits)
{
	const Package *from = mix_pin(ends.before, change->slot);
	const Package *to = mix_pin(ends.after, change->slot);
	g_autoptr(GPtrArray) between = NULL;

	if (!releases_exist(from, to))
		return TRUE;
	if (!releases_between(search, change->slot, from, to, &between))
		return FALSE;
	*bits += change->weight * log2(between->len + 1.0);
	return TRUE;
}

/* Estimates the runs for one clean cause, and makes none. */
static gboolean plan_dry_run(Search *search)
{
	Pair ends = { search->good, search->bad };
	Question *question = &search->findings->first;
	double package_bits = 0;
	double release_bits = 0;
	double looked_up = 0;

	if (search->options.seeks_fix)
		ends = (Pair){ search->bad, search->good };
	search->narrowest = ends;
	question_init(question, search, search->good, search->bad);
	if (!changes_between(question, ends))
		return FALSE;

	g_autoptr(GArray) ranked = rank_changes(question, ends);
	for (guint i = 0; i < ranked->len; i++) {
		const Ranked *change = &g_array_index(ranked, Ranked, i);

		package_bits -= change->weight * log2(change->weight);
		if (i >= SUSPECTS_LOOKED_UP)
			continue;
		if (!add_release_bits(search, ends, change, &release_bits))
			return FALSE;
		looked_up += change->weight;
	}
	search->runs_left = RUNS_OF_ENDS + log2(search->options.waypoints + 1.0) + package_bits +
			    (looked_up > 0 ? release_bits / looked_up : 0) + RUNS_TO_CONFIRM;
	return findings_give_up(search->findings, VERDICT_INCONCLUSIVE, "A dry run tests nothing");
}

gboolean plan_bisection(Search *search)
{
	if (search->options.dry_run)
		return plan_dry_run(search);
	if (!confirm_unfamiliar_failures(search) && !search->out_of_runs)
		return FALSE;
	if (!search->options.good && !ends_find_good(search))
		return FALSE;
	if (search->findings->reason)
		return TRUE;
	return search->options.seeks_fix ? plan_fix(search) : plan_regression(search);
}
