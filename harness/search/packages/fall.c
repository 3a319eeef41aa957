#include "search/packages/fall.h"

#include "model/requirement.h"
#include "search/ask.h"
#include "search/packages/releases.h"

gboolean fall_within(Pair pair, guint id)
{
	const Package *from = mix_pin(pair.before, id);
	const Package *to = mix_pin(pair.after, id);

	return releases_exist(from, to) && to->kind == KIND_PYPI && !from->source && !to->source &&
	       package_compare_releases(to, from) < 0;
}

/* The caller owns the array. */
static GArray *list_fallen(Pair pair)
{
	GArray *ids = mix_differences(pair.before, pair.after);

	for (guint i = ids->len; i-- > 0;) {
		if (!fall_within(pair, g_array_index(ids, guint, i)))
			g_array_remove_index(ids, i);
	}
	return ids;
}

static gboolean has_fall(Pair pair)
{
	g_autoptr(GArray) fallen = list_fallen(pair);

	return fallen->len > 0;
}

/* The bad end's date, with nothing below the good end's release. NULL while it waits. */
static const Query *ask_without_fall(Search *search)
{
	g_autoptr(GArray) fallen = list_fallen((Pair){ search->good, search->bad });
	g_autoptr(GPtrArray) floors = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);

	for (guint i = 0; i < fallen->len; i++)
		g_ptr_array_add(floors, package_ref(mix_pin(search->good,
							    g_array_index(fallen, guint, i))));
	return ask_move_by(search, MOVE_AT_LEAST, search->bad, search->bad, floors);
}

static gboolean rules_out(const Package *package, const Package *other)
{
	const Requirement *requirement = package_requirement_of(package, other->name);

	return requirement && !requirement_admits(requirement, other);
}

/* Whether the pusher's new release and a package that fell declare a conflict, either way. */
static gboolean clashes_with_fallen(Fall fall)
{
	const Package *pusher = mix_pin(fall.pair.after, fall.pusher);
	g_autoptr(GArray) fallen = list_fallen(fall.pair);

	for (guint i = 0; i < fallen->len; i++) {
		const Package *unfallen =
			mix_pin(fall.pair.before, g_array_index(fallen, guint, i));

		if (rules_out(unfallen, pusher) || rules_out(pusher, unfallen))
			return TRUE;
	}
	return FALSE;
}

/* Holding back what the pusher requires ends the fall too, but only by holding back the pusher. */
static gboolean is_likelier(Fall fall, Fall rival)
{
	if (!rival.pair.before)
		return TRUE;
	if (clashes_with_fallen(fall) != clashes_with_fallen(rival))
		return clashes_with_fallen(fall);
	return pair_distance(fall.pair) < pair_distance(rival.pair);
}

/* Of the packages that must give way there, one whose earlier release alone ends the fall. */
static Step find_pusher(Search *search, Candidate *without_fall, Fall *fall)
{
	g_autoptr(GArray) lowered = list_fallen((Pair){ search->bad, without_fall });

	for (guint i = 0; i < lowered->len; i++) {
		guint id = g_array_index(lowered, guint, i);
		const Package *earlier = mix_pin(without_fall, id);
		g_autoptr(GPtrArray) pins = releases_pin(earlier, earlier->version);
		const Query *held =
			ask_move_by(search, MOVE_AFRESH, search->bad, search->bad, pins);

		if (!held)
			return STEP_WAITING;

		Fall found = { { held->candidate, search->bad }, id };
		if (!held->candidate || !has_fall(found.pair))
			continue;
		if (ask_descriptions(search, found.pair) == STEP_WAITING)
			return STEP_WAITING;
		if (is_likelier(found, *fall))
			*fall = found;
	}
	if (fall->pair.before && !fall->pair.before->label)
		fall->pair.before->label = pin_label(mix_pin(fall->pair.before, fall->pusher));
	return STEP_DONE;
}

/* The release may also raise other packages, and the fault may be one of theirs. */
static Step check_fall_suffices(const Question *question, const Edge *edge, gboolean *suffices)
{
	g_autoptr(GArray) risen = list_fallen((Pair){ edge->pair.after, edge->pair.before });
	g_autoptr(GArray) fallen = list_fallen(edge->pair);
	Side side;

	*suffices = fallen->len > 0;
	if (!*suffices || risen->len <= 1)
		return STEP_DONE;

	const Changes *changes = changes_between(question, edge->pair);
	if (!changes)
		return STEP_WAITING;

	Candidate *fall_alone = changes_make(changes, question->search->mixes, fallen);
	if (judge_side(question, fall_alone, PURPOSE_PACKAGES, &side) == STEP_WAITING)
		return STEP_WAITING;
	*suffices = side == SIDE_AFTER;
	return STEP_DONE;
}

static Step bisect_pusher(const Question *question, Fall fall, Edge **found)
{
	g_autoptr(Edge) edge = edge_new(fall.pair);
	gboolean suffices;
	Side side;

	if (judge_side(question, fall.pair.before, PURPOSE_PACKAGES, &side) == STEP_WAITING)
		return STEP_WAITING;
	if (side != SIDE_BEFORE)
		return STEP_DONE;
	question->search->closest = fall.pair;

	const Changes *changes = changes_between(question, fall.pair);
	if (!changes ||
	    releases_bisect_afresh(question, changes, fall.pusher, &edge->pair, edge->searched) ==
		    STEP_WAITING ||
	    check_fall_suffices(question, edge, &suffices) == STEP_WAITING)
		return STEP_WAITING;
	edge->lead = fall.pusher;
	edge->is_fall = TRUE;
	*found = suffices ? g_steal_pointer(&edge) : NULL;
	return STEP_DONE;
}

Step fall_find_edge(const Question *question, Edge **edge)
{
	Search *search = question->search;
	Fall fall = { 0 };

	*edge = NULL;
	if (!search->options.from_dates || question->bad != search->bad ||
	    !has_fall((Pair){ search->good, search->bad }))
		return STEP_DONE;

	const Query *lifted = ask_without_fall(search);
	if (!lifted ||
	    (lifted->candidate && find_pusher(search, lifted->candidate, &fall) == STEP_WAITING))
		return STEP_WAITING;
	search->findings->fall = fall;
	return fall.pair.before ? bisect_pusher(question, fall, edge) : STEP_DONE;
}
