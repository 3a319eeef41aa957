/* Weighs changes by what a failure shows. This orders the search, and never decides it. */
#pragma once

#include "search/evidence/judge.h"
#include "search/packages/mix.h"

typedef struct {
	guint id;
	double weight; /* above 0; those of a pair sum to 1 */
	guint depth;   /* 1 for the innermost package on the failing stack, ...; 0 if not on it */
	gboolean mentioned; /* anywhere in the failure's message, paths included */
} Ranked;

/* The change of that package which the caller would try first, or NULL. */
const Change *rank_favourite(const Search *search, const Package *package);

/* Ranked, likeliest first, for each id in which the pair differs. The caller owns the array. */
GArray *rank_changes(const Question *question, Pair pair);
