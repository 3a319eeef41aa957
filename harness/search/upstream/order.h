/* Puts hunks in the order in which to try them. */
#pragma once

#include "search/upstream/clues.h"

typedef struct {
	guint position; /* among the hunks */
	double weight;
	gboolean ends_group; /* by the names in them, those up to here lack no other */
} RankedHunk;

/*
 * The likeliest first, but each after those that it needs, such as the import of a name that it
 * uses. `undone` is for hunks that are to be taken back. The caller owns the array of RankedHunk.
 */
GArray *order_hunks(const Clues *clues, const GPtrArray *hunks, gboolean undone);

/* For g_array_sort(), the likeliest first. */
int ranked_compare_weights(const void *a, const void *b);
