#include "search/packages/cause.h"

#include "model/same_failure.h"
#include "search/ask.h"
#include "search/evidence/confirm.h"
#include "search/evidence/obstacles.h"
#include "search/packages/added.h"
#include "search/packages/days.h"
#include "search/packages/fall.h"
#include "search/packages/lead.h"
#include "search/packages/releases.h"
#include "search/packages/split.h"

enum {
	/* Only a resolver that moves packages back and forth takes this many. */
	MOST_BISECTING_STEPS = 64,
	/* More units than this that will not run apart are a broken mix, not a coupling. */
	MOST_UNDECLARED_COUPLINGS = 3,
	MOST_COMPANIONS_SOUGHT = 8,
	RUNS_TO_SUSPECT_ANOTHER = 2,
};

static Step make_waypoint(Search *search, Line *line, guint index)
{
	const Query *answer = ask_waypoint(search, index - 1);

	if (!answer)
		return STEP_WAITING;
	line_point(line, index)->candidate = answer->candidate;
	line_point(line, index)->refusal = g_strdup(answer->refusal);
	return STEP_DONE;
}

static Step search_waypoints(Finding *finding, Pair *pair)
{
	Search *search = finding->question.search;
	guint count = search->options.waypoints;
	Line *line = line_recall(search, "waypoints", PURPOSE_HISTORY, sizeof(Line));
	Bracket bracket;

	if (line->points->len == 0) {
		line->make = make_waypoint;
		line->runs_afterwards = 10;
		line_add(line, pair->before, 0);
		for (guint i = 0; i < count; i++)
			line_add(line, NULL, 1);
		line_add(line, pair->after, 1);
	}
	if (line_search(&finding->question, line, &bracket) == STEP_WAITING)
		return STEP_WAITING;
	/* With commits between them that could not be judged, no one commit can be named. */
	if (bracket.after == bracket.before + 1)
		finding->waypoint = (int)bracket.after - 1;
	*pair = line_pair(line, bracket);
	return STEP_DONE;
}

static gboolean has_inner_points(const GPtrArray *searched, guint first)
{
	for (guint i = first; i < searched->len; i++) {
		if (((const ReleaseLine *)searched->pdata[i])->pins->len > 2)
			return TRUE;
	}
	return FALSE;
}

/* Brings the sides as close as they go, and sets `blamable` if what is left can only move as one.
 */
static Step bisect(const Question *question, Edge *edge, gboolean *blamable)
{
	*blamable = FALSE;
	for (guint step = 0; step < MOST_BISECTING_STEPS; step++) {
		Pair pair = edge->pair;
		guint searched = edge->searched->len;

		question->search->closest = pair;
		const Changes *changes = changes_between(question, pair);
		if (!changes)
			return STEP_WAITING;
		if (changes->count == 0)
			return STEP_DONE;
		if (days_narrow(question, changes, edge) == STEP_WAITING)
			return STEP_WAITING;
		if (changes->units > 1 && pair_equal(pair, edge->pair) &&
		    split_changes(question, changes, &edge->pair) == STEP_WAITING)
			return STEP_WAITING;
		if (pair_equal(pair, edge->pair) &&
		    releases_bisect(question, changes, &edge->pair, edge->searched) == STEP_WAITING)
			return STEP_WAITING;
		if (pair_equal(pair, edge->pair)) {
			*blamable = changes->units <= MOST_UNDECLARED_COUPLINGS;
			edge->lead = lead_of_changes(changes);
			if (changes->units > 1 || has_inner_points(edge->searched, searched))
				g_ptr_array_extend_and_steal(edge->obstacles,
							     obstacles_within(question, pair));
			return STEP_DONE;
		}
	}
	return STEP_DONE;
}

static void add_differences(GArray *ids, Pair pair)
{
	g_autoptr(GArray) differences = mix_differences(pair.before, pair.after);

	g_array_append_vals(ids, differences->data, differences->len);
}

static gboolean repeats_blame(const Finding *finding, Pair pair)
{
	g_autoptr(GArray) ids = mix_differences(pair.before, pair.after);

	for (guint i = 0; i < ids->len; i++) {
		if (finding_blames(finding, g_array_index(ids, guint, i)))
			return TRUE;
	}
	return FALSE;
}

static gboolean still_stands(const Question *question, Pair pair)
{
	return tally_judged(judge_tally(question, pair.before)) > 0 &&
	       tally_judged(judge_tally(question, pair.after)) > 0 &&
	       judge_chance_after(question, pair.before) < 0.5 &&
	       judge_chance_after(question, pair.after) > 0.5;
}

/* From here on a side is known by its version of the culprit, however it came about. */
static void rename_side(const Search *search, Candidate *side, guint lead)
{
	const Package *pin = mix_pin(side, lead);

	if (!pin || side == search->good || side == search->bad)
		return;
	g_free(side->label);
	side->label = pin_label(pin);
}

/*
 * Sets `found`, which the caller owns, to NULL if nothing blamable is found within the pair.
 * An edge is proved by its own runs, so it is not searched for again while those support it.
 */
static Step find_edge(const Question *question, const Edge *approach, Edge **found)
{
	Pair pair = approach->pair;
	GHashTable *edges = question->search->edges;
	g_autofree char *key = g_strdup_printf(
		"%u %u %d %s %d %s", pair.before->serial, pair.after->serial, question->any_words,
		question->signature ? question->signature : "", question->focus.whole,
		question->focus.test ? question->focus.test : "");
	const Edge *known = g_hash_table_lookup(edges, key);
	gboolean blamable;

	if (known && still_stands(question, known->pair) &&
	    !obstacles_have_lifted(question, known->obstacles)) {
		question->search->closest = known->pair;
		*found = edge_copy(known);
		return STEP_DONE;
	}

	g_autoptr(Edge) edge = edge_new(pair);
	g_ptr_array_extend(edge->searched, approach->searched, NULL, NULL);
	edge->origin = approach->origin;
	g_hash_table_remove(edges, key);
	if (bisect(question, edge, &blamable) == STEP_WAITING ||
	    obstacles_confirm(question, edge->pair, edge->obstacles) == STEP_WAITING)
		return STEP_WAITING;
	*found = blamable ? edge_copy(edge) : NULL;
	if (!blamable)
		return STEP_DONE;
	rename_side(question->search, edge->pair.before, edge->lead);
	rename_side(question->search, edge->pair.after, edge->lead);
	g_hash_table_insert(edges, g_steal_pointer(&key), g_steal_pointer(&edge));
	return STEP_DONE;
}

/* The signature may have come from a run that failed by chance, so look at the bad end again. */
static Step recheck_signature(const Question *question)
{
	if (candidate_count(question->bad, SCRIPT_FAILING) >= 3)
		return STEP_DONE;
	return judge_run(question, question->bad, PURPOSE_ENDS);
}

/* Puts the boundary of a dependency that the edge brings in its place, if there is one. */
static Step prefer_added(const Finding *finding, Edge **edge)
{
	Candidate *passing;

	if (added_find_passing(finding, *edge, &passing) == STEP_WAITING)
		return STEP_WAITING;
	if (!passing)
		return STEP_DONE;

	g_autoptr(Edge) approach = edge_new((Pair){ passing, (*edge)->pair.after });
	Edge *closer = NULL;

	approach->origin = (*edge)->origin;
	if (find_edge(&finding->question, approach, &closer) == STEP_WAITING)
		return STEP_WAITING;
	if (closer) {
		edge_free(*edge);
		*edge = closer;
	}
	return STEP_DONE;
}

static gboolean is_worded_otherwise(const Question *question, const Candidate *obstacle)
{
	const Outcome *failure = judge_typical_failure(question, obstacle);

	return failure && question->failure && !judge_twin_fails(obstacle) &&
	       same_failure_but_for_words(question->failure, failure);
}

/*
 * A different message usually means a different fault. But no release within an edge passes, so
 * there it is taken to be the same fault, with a message that a later release reworded.
 */
static Step look_past_words(Finding *finding, Edge **edge)
{
	Question *question = &finding->question;
	Edge *closer = NULL;

	for (guint i = 0; i < (*edge)->obstacles->len && !question->any_words; i++)
		question->any_words = is_worded_otherwise(question, (*edge)->obstacles->pdata[i]);
	if (!question->any_words)
		return STEP_DONE;
	if (find_edge(question, *edge, &closer) == STEP_WAITING)
		return STEP_WAITING;
	edge_free(*edge);
	*edge = closer;
	return STEP_DONE;
}

/* Takes the edge, once it is confirmed. */
static Step add_edge(Finding *finding, Edge **edge, GArray *needed)
{
	Claim claim = finding->edges->len > 0 ? CLAIM_FURTHER_CULPRIT : CLAIM_CULPRIT;
	Pair pair = (*edge)->pair;

	if (confirm_pair(&finding->question, pair, claim, &(*edge)->confidence) == STEP_WAITING)
		return STEP_WAITING;
	if ((*edge)->origin && finding->edges->len == 0)
		finding->origin = (*edge)->origin;
	add_differences(needed, pair);
	finding->minimal = pair.after;
	g_ptr_array_add(finding->edges, g_steal_pointer(edge));
	return STEP_DONE;
}

/* Bisects the pair to one more culprit, and confirms it. Sets `stuck` if there is none to add. */
static Step add_culprit(Finding *finding, const Edge *approach, GArray *needed, gboolean *stuck)
{
	g_autoptr(Edge) edge = NULL;

	if (find_edge(&finding->question, approach, &edge) == STEP_WAITING)
		return STEP_WAITING;
	if (edge && finding->edges->len == 0 && look_past_words(finding, &edge) == STEP_WAITING)
		return STEP_WAITING;
	if (edge && finding->edges->len == 0 && prefer_added(finding, &edge) == STEP_WAITING)
		return STEP_WAITING;
	*stuck = !edge || repeats_blame(finding, edge->pair);
	if (*stuck)
		return STEP_DONE;

	if (judge_tally(&finding->question, edge->pair.after).others > 0 &&
	    recheck_signature(&finding->question) == STEP_WAITING)
		return STEP_WAITING;
	return add_edge(finding, &edge, needed);
}

/* Bisects a pair whose near side cannot be judged, first by changes and then by releases. */
static Step bisect_leniently(const Question *question, Edge *approach, Side *side)
{
	const Changes *changes = changes_between(question, approach->pair);

	if (!changes || split_leniently(question, changes, &approach->pair) == STEP_WAITING ||
	    judge_side(question, approach->pair.before, PURPOSE_CONTEXT, side) == STEP_WAITING)
		return STEP_WAITING;
	if (*side != SIDE_NEITHER)
		return STEP_DONE;

	changes = changes_between(question, approach->pair);
	if (!changes || releases_bisect_leniently(question, changes, &approach->pair,
						  approach->searched) == STEP_WAITING)
		return STEP_WAITING;
	return judge_side(question, approach->pair.before, PURPOSE_CONTEXT, side);
}

/*
 * Finds one more change that the far side needs, given that `bare` is not enough. It is a culprit
 * if the case can be judged short of it, and else only context.
 */
static Step add_companion(Finding *finding, Candidate *bare, Side side, GArray *needed,
			  gboolean *stuck)
{
	const Question *question = &finding->question;
	g_autoptr(Edge) approach = edge_new((Pair){ bare, finding->minimal });

	if (side == SIDE_NEITHER && bisect_leniently(question, approach, &side) == STEP_WAITING)
		return STEP_WAITING;
	if (side != SIDE_BEFORE) {
		add_differences(needed, approach->pair);
		finding->minimal = approach->pair.after;
		return STEP_DONE;
	}

	/* One lucky run must not start a search for a culprit that does not exist. */
	if (tally_judged(judge_tally(question, approach->pair.before)) < RUNS_TO_SUSPECT_ANOTHER)
		return judge_run(question, approach->pair.before, PURPOSE_CONTEXT);
	return add_culprit(finding, approach, needed, stuck);
}

/* Tries what is known to be needed on its own, and adds to that until it is enough. */
static Step complete(Finding *finding, GArray *needed)
{
	const Question *question = &finding->question;
	gboolean stuck = FALSE;

	for (guint round = 0; round < MOST_COMPANIONS_SOUGHT && !stuck; round++) {
		const Changes *all =
			changes_between(question, (Pair){ finding->origin, finding->minimal });
		Side side = SIDE_AFTER;

		if (!all)
			return STEP_WAITING;

		Candidate *bare = changes_make(all, question->search->mixes, needed);
		question->search->runs_left = 2; /* this one, and the pin's */
		if (bare != finding->minimal &&
		    judge_side(question, bare, PURPOSE_CONTEXT, &side) == STEP_WAITING)
			return STEP_WAITING;
		if (side == SIDE_AFTER) {
			finding->minimal = bare;
			break;
		}
		if (add_companion(finding, bare, side, needed, &stuck) == STEP_WAITING)
			return STEP_WAITING;
	}
	return STEP_DONE;
}

Step cause_find(Finding *finding, gboolean use_waypoints)
{
	const Question *question = &finding->question;
	g_autoptr(GArray) needed = g_array_new(FALSE, FALSE, sizeof(guint));
	Pair pair = { question->good, question->bad };
	g_autoptr(Edge) fall = NULL;
	gboolean stuck;

	if (fall_find_edge(question, &fall) == STEP_WAITING)
		return STEP_WAITING;
	if (fall) {
		fall->origin = fall->pair.before;
		question->search->closest = fall->pair;
		return add_edge(finding, &fall, needed);
	}
	if (question->seeks_fix)
		pair = (Pair){ question->bad, question->good };
	if (use_waypoints && search_waypoints(finding, &pair) == STEP_WAITING)
		return STEP_WAITING;
	finding->origin = pair.before;

	g_autoptr(Edge) approach = edge_new(pair);
	if (add_culprit(finding, approach, needed, &stuck) == STEP_WAITING)
		return STEP_WAITING;
	return stuck ? recheck_signature(question) : complete(finding, needed);
}
