#include "search/packages/split.h"

#include "search/evidence/line.h"

/* The usual cost of finding the release, and of confirming it. */
static const double runs_after_package = 9;

/* The near side with more and more of the changes, the likeliest first. */
static Line *chain_of(Search *search, const Changes *changes, gboolean lenient)
{
	Pair pair = changes->pair;
	g_autofree char *key =
		g_strdup_printf("chain %u %u %d %s", pair.before->serial, pair.after->serial,
				lenient, search->focus.signature ? search->focus.signature : "");
	Line *line = line_recall(search, key, lenient ? PURPOSE_CONTEXT : PURPOSE_PACKAGES,
				 sizeof(Line));
	Candidate *mix = pair.before;

	if (line->points->len > 0)
		return line;
	line->lenient = lenient;
	line->yields = TRUE;
	line->runs_afterwards = lenient ? runs_after_package / 2 : runs_after_package;
	line_add(line, mix, 0);
	for (guint unit = 0; unit < changes->units; unit++) {
		g_autoptr(GArray) ids = changes_ids(changes, unit, unit + 1);

		mix = mixes_blend(search->mixes, mix, pair.after, ids);
		line_add(line, mix, changes_unit_weight(changes, unit));
	}
	return line;
}

static Step search_chain(const Question *question, const Changes *changes, gboolean lenient,
			 Pair *pair)
{
	Line *line = chain_of(question->search, changes, lenient);
	Bracket bracket;

	if (line_search(question, line, &bracket) == STEP_WAITING)
		return STEP_WAITING;
	*pair = line_pair(line, bracket);
	return STEP_DONE;
}

/* Cuts the units into `parts` runs of about equal weight, none empty. Gives where each starts. */
static void partition(const Changes *changes, guint parts, guint *starts)
{
	double so_far = 0;
	guint unit = 0;

	for (guint part = 0; part < parts; part++) {
		double goal = (part + 1.0) / parts;

		starts[part] = unit;
		so_far += changes_unit_weight(changes, unit++);
		while (changes->units - unit > parts - part - 1 &&
		       so_far + changes_unit_weight(changes, unit) / 2 < goal)
			so_far += changes_unit_weight(changes, unit++);
	}
	starts[parts] = changes->units;
}

Step split_at(const Question *question, Candidate *mix, Pair *pair)
{
	Side side;

	if (mix == pair->before || mix == pair->after)
		return STEP_DONE;
	if (judge_side(question, mix, PURPOSE_PACKAGES, &side) == STEP_WAITING)
		return STEP_WAITING;
	if (side == SIDE_BEFORE)
		pair->before = mix;
	else if (side == SIDE_AFTER)
		pair->after = mix;
	return STEP_DONE;
}

/* Tries each part alone, and all but that part, starting with the parts least likely to matter. */
static Step try_parts(const Question *question, const Changes *changes, guint parts, Pair *pair)
{
	MixTable *mixes = question->search->mixes;
	guint starts[FINEST_SPLIT + 1];

	partition(changes, parts, starts);
	for (guint part = parts; part > 0 && pair_equal(*pair, changes->pair); part--) {
		g_autoptr(GArray) ids = changes_ids(changes, starts[part - 1], starts[part]);

		if (split_at(question, changes_make(changes, mixes, ids), pair) == STEP_WAITING)
			return STEP_WAITING;
		if (pair_equal(*pair, changes->pair) &&
		    split_at(question, changes_undo(changes, mixes, ids), pair) == STEP_WAITING)
			return STEP_WAITING;
	}
	return STEP_DONE;
}

Step split_changes(const Question *question, const Changes *changes, Pair *pair)
{
	if (search_chain(question, changes, FALSE, pair) == STEP_WAITING)
		return STEP_WAITING;

	/* The chain met an undeclared requirement or another fault. Go round it. */
	for (guint parts = 2; parts <= FINEST_SPLIT && pair_equal(*pair, changes->pair);
	     parts *= 2) {
		if (try_parts(question, changes, MIN(parts, changes->units), pair) == STEP_WAITING)
			return STEP_WAITING;
	}
	return STEP_DONE;
}

Step split_leniently(const Question *question, const Changes *changes, Pair *pair)
{
	return search_chain(question, changes, TRUE, pair);
}
