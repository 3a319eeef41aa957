/* Bisects a pair by giving one side some of the other's changes. */
#pragma once

#include "search/packages/changes.h"

/* Puts `mix` in place of the side that it is on, if that can be judged. */
Step split_at(const Question *question, Candidate *mix, Pair *pair);

/* Leaves a closer pair, or the same one if no mix of the two can be judged. */
Step split_changes(const Question *question, const Changes *changes, Pair *pair);

/* For a near side that cannot be judged: the one unit without which the far side is not reached. */
Step split_leniently(const Question *question, const Changes *changes, Pair *pair);

/* Up to this many units, split_changes() tries each one alone before it gives up. */
enum {
	FINEST_SPLIT = 8
};
