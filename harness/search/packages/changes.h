/*
 * The changes between two environments, and which of them can be made without which. Declared
 * requirements decide, but for those that the environment which declares them already breaks.
 */
#pragma once

#include "search/packages/rank.h"

/*
 * Ordered by rank, except that a change comes after all that it forces, so every prefix that ends
 * with a unit keeps the requirements. A unit is a run of changes that force each other.
 */
typedef struct {
	Pair pair;
	guint count;
	Ranked *ranked;
	guint8 *forces; /* count by count, and transitive */
	guint units;
	guint *unit_start; /* units + 1 positions */
} Changes;

/* The search owns the result. NULL while it waits for descriptions. */
const Changes *changes_between(const Question *question, Pair pair);
void changes_free(Changes *changes);

double changes_unit_weight(const Changes *changes, guint unit);

/* The near side, with the changes in these ids (guint) and all that they force. */
Candidate *changes_make(const Changes *changes, MixTable *mixes, const GArray *ids);

/* The far side, without the changes in these ids and all that force them. */
Candidate *changes_undo(const Changes *changes, MixTable *mixes, const GArray *ids);

/* The ids (guint) of the units from `first` up to, but not with, `end`. The caller owns it. */
GArray *changes_ids(const Changes *changes, guint first, guint end);
