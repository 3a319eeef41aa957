#include "search/evidence/outage.h"

#include "model/same_failure.h"
#include "model/tpu_trouble.h"
#include "search/ask.h"

enum {
	/* So many runs without a pass call for a control, or so many that all tell nothing. */
	LONG_STREAK = 10,
	LONG_OBSTRUCTION = 5,
	/* Failures of the control in a row: the fewest for an outage, and enough for one. */
	FEWEST_CONTROL_FAILURES = 2,
	CERTAIN_CONTROL_FAILURES = 8,
	/* How often one command tries the control before it leaves the outage to the user. */
	CONTROL_PATIENCE = 5,
};

/* Of chance_by_flakiness: low enough to call for a control, and low enough for an outage. */
static const double suspicious = 0.15;
static const double suspicious_if_flaky = 0.02;
static const double implausible = 0.005;

/* The runs between two passes. */
typedef struct {
	guint start; /* in the history */
	guint length;
	guint obstructed; /* of the latest, how many in a row did not end as the bad end does */
	guint relapses;   /* failures of candidates that had passed before */
	guint control_failures;
	guint fresh_control_failures; /* not recalled from a journal */
	double chance_by_flakiness;   /* of that many relapses in a row */
} Streak;

/* A walk through the history, which learns how flaky the case is outside of outages. */
typedef struct {
	Search *search;
	GHashTable *passed; /* the set of each Candidate that has */
	guint passes;
	guint relapses;
	Streak streak;
} Walk;

static gboolean is_like_bad_end(const Search *search, const Outcome *outcome)
{
	for (guint i = 0; i < candidate_count(search->bad, SCRIPT_FAILING); i++) {
		const Outcome *known = candidate_outcome(search->bad, SCRIPT_FAILING, i);

		if (known->status == STATUS_FAIL && outcome->status == STATUS_FAIL &&
		    same_failure(known, outcome))
			return TRUE;
	}
	return FALSE;
}

static void extend_streak(Walk *walk, const Run *run)
{
	Streak *streak = &walk->streak;

	streak->length++;
	streak->obstructed =
		is_like_bad_end(walk->search, run->outcome) ? 0 : streak->obstructed + 1;
	if (run->candidate == walk->search->good) {
		streak->control_failures++;
		streak->fresh_control_failures += !run->recalled;
	}
	if (!g_hash_table_contains(walk->passed, run->candidate))
		return;

	/* The rule of succession, for a rate that is more likely low than high. */
	double relapses = walk->relapses + streak->relapses;
	streak->chance_by_flakiness *= (relapses + 0.5) / (walk->passes + relapses + 2);
	streak->relapses++;
}

static gboolean is_outage(const Streak *streak)
{
	return streak->control_failures >= CERTAIN_CONTROL_FAILURES ||
	       (streak->control_failures >= FEWEST_CONTROL_FAILURES &&
		streak->chance_by_flakiness < implausible);
}

static gboolean calls_for_control(const Walk *walk)
{
	const Streak *streak = &walk->streak;
	double bar = walk->relapses > 0 ? suspicious_if_flaky : suspicious;

	return streak->chance_by_flakiness < bar || streak->length >= LONG_STREAK ||
	       streak->obstructed >= LONG_OBSTRUCTION;
}

static gboolean was_made(const Run *run)
{
	return run->outcome && run->outcome->started && !outcome_met_busy_tpu(run->outcome);
}

void outage_take_back(Search *search, const Run *run)
{
	run->trial->taken_back = TRUE;
	g_ptr_array_remove(run->candidate->runs[run->script], (Run *)run);
	g_hash_table_remove_all(search->edges);
	g_hash_table_remove_all(search->attributions);
}

/* The twin's failures go too. Its passes stand, and say nothing of what the case itself needs. */
static void take_back(Search *search, guint start, guint end)
{
	for (guint i = start; i < end; i++) {
		Run *run = search->history->pdata[i];

		if (was_made(run) && run->outcome->status != STATUS_PASS && !run->trial->taken_back)
			outage_take_back(search, run);
	}
}

static void end_streak(Walk *walk, const Run *pass, guint position)
{
	if (is_outage(&walk->streak))
		take_back(walk->search, walk->streak.start, position);
	else
		walk->relapses += walk->streak.relapses;
	g_hash_table_add(walk->passed, pass->candidate);
	walk->passes++;
	walk->streak = (Streak){ .start = position + 1, .chance_by_flakiness = 1 };
}

guint outage_count_taken_back(const Search *search, const Outcome **failure)
{
	guint count = 0;

	*failure = NULL;
	for (guint i = 0; i < search->trials->len; i++) {
		const Trial *trial = search->trials->pdata[i];

		if (trial->taken_back) {
			count++;
			*failure = trial->outcome;
		}
	}
	return count;
}

static Step wait_for_end(Search *search, const Streak *streak)
{
	const Outcome *failure;

	take_back(search, streak->start, search->history->len);
	if (streak->fresh_control_failures < CONTROL_PATIENCE)
		return ask_run(search, search->good, SCRIPT_FAILING, PURPOSE_CONTROL);

	outage_count_taken_back(search, &failure);
	ask_user(search,
		 "The %s environment passed at first, but now keeps ending in: %s. So something "
		 "else has changed, such as a file, a service or the machine. Fix that, then "
		 "continue with --resume",
		 search->good->label, outcome_summary(failure));
	return STEP_DONE;
}

Step outage_check(Search *search)
{
	g_autoptr(GHashTable) passed = g_hash_table_new(NULL, NULL);
	Walk walk = { .search = search, .passed = passed, .streak.chance_by_flakiness = 1 };

	for (guint i = 0; i < search->history->len; i++) {
		const Run *run = search->history->pdata[i];

		if (!run->outcome || run->script != SCRIPT_FAILING)
			continue;
		if (run->outcome->status == STATUS_PASS)
			end_streak(&walk, run, i);
		else if (was_made(run))
			extend_streak(&walk, run);
	}
	/* A good end that never passed is a finding about the ends, and no control. */
	if (!g_hash_table_contains(passed, search->good) || search->good == search->bad)
		return STEP_DONE;
	if (is_outage(&walk.streak))
		return wait_for_end(search, &walk.streak);
	if (calls_for_control(&walk))
		return ask_run(search, search->good, SCRIPT_FAILING, PURPOSE_CONTROL);
	return STEP_DONE;
}
