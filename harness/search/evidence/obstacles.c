#include "search/evidence/obstacles.h"

#include "model/same_failure.h"
#include "search/ask.h"

/* Where the twin fails, the case's own failure says nothing, and the twin's is the obstacle. */
static Script obstructed_script(const Candidate *candidate)
{
	gboolean has_run = candidate_count(candidate, SCRIPT_TWIN) > 0;

	return has_run && judge_twin_fails(candidate) ? SCRIPT_TWIN : SCRIPT_FAILING;
}

static const Run *first_run(const Candidate *candidate)
{
	return candidate_run(candidate, obstructed_script(candidate), 0);
}

static const Run *last_run(const Candidate *candidate)
{
	return candidate_last_run(candidate, obstructed_script(candidate));
}

GPtrArray *obstacles_within(const Question *question, Pair pair)
{
	const GPtrArray *tried = question->search->numbered;
	guint width = pair_distance(pair);
	GPtrArray *obstacles = g_ptr_array_new();

	for (guint i = 0; i < tried->len; i++) {
		Candidate *candidate = tried->pdata[i];
		Tally tally = judge_tally(question, candidate);

		if (tally.others > 0 && tally_judged(tally) == 0 &&
		    first_run(candidate)->outcome->started &&
		    pair_distance((Pair){ pair.before, candidate }) <= width &&
		    pair_distance((Pair){ candidate, pair.after }) <= width)
			g_ptr_array_add(obstacles, candidate);
	}
	return obstacles;
}

gboolean obstacles_have_lifted(const Question *question, const GPtrArray *obstacles)
{
	for (guint i = 0; i < obstacles->len; i++) {
		if (tally_judged(judge_tally(question, obstacles->pdata[i])) > 0)
			return TRUE;
	}
	return FALSE;
}

/* Whether the case passed anywhere in a round between those two. */
static gboolean passed_between(const Search *search, guint after, guint before)
{
	for (guint i = 0; i < search->history->len; i++) {
		const Run *run = search->history->pdata[i];

		if (run->round > after && run->round < before && run->script == SCRIPT_FAILING &&
		    run->outcome && run->outcome->status == STATUS_PASS)
			return TRUE;
	}
	return FALSE;
}

static gboolean is_lasting(const Search *search, const Candidate *candidate)
{
	return passed_between(search, first_run(candidate)->round, last_run(candidate)->round);
}

static gboolean end_alike(const Outcome *a, const Outcome *b)
{
	if (a->status == STATUS_FAIL && b->status == STATUS_FAIL)
		return same_failure(a, b);
	return a->status == b->status && g_strcmp0(a->reason, b->reason) == 0;
}

static gboolean is_of_lasting_kind(const Search *search, const GPtrArray *obstacles,
				   const Candidate *candidate)
{
	for (guint i = 0; i < obstacles->len; i++) {
		const Candidate *other = obstacles->pdata[i];

		if (is_lasting(search, other) &&
		    (other == candidate ||
		     end_alike(last_run(other)->outcome, first_run(candidate)->outcome)))
			return TRUE;
	}
	return FALSE;
}

Step obstacles_confirm(const Question *question, Pair pair, const GPtrArray *obstacles)
{
	Search *search = question->search;
	Candidate *passing = question_passing_side(question, pair);

	for (guint i = 0; i < obstacles->len; i++) {
		Candidate *candidate = obstacles->pdata[i];

		if (is_of_lasting_kind(search, obstacles, candidate))
			continue;
		if (!passed_between(search, first_run(candidate)->round, G_MAXUINT))
			return judge_run(question, passing, PURPOSE_CONFIRM);
		return ask_run(search, candidate, obstructed_script(candidate), PURPOSE_CONTROL);
	}
	return STEP_DONE;
}
