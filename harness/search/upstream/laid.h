/*
 * The candidates of a search upstream: the two ends, and code laid over the wheel of either. Each
 * is held once, so commits that leave the package as it was are one candidate.
 */
#pragma once

#include "search/state.h"

/* Borrows the options, and owns every candidate that it returns. */
LaidTable *laid_table_new(const SearchOptions *options);
void laid_table_free(LaidTable *table);

Candidate *laid_end(const LaidTable *table, WhichRelease release);
const Code *laid_wheel_code(WhichRelease release);

/* These borrow the code for as long as the table lives. The label serves if it has none yet. */
Candidate *laid_code(LaidTable *table, WhichRelease wheel, const Code *code, const char *label);

/* All the hunks from one state of the code to another, on one wheel. */
typedef struct {
	WhichRelease wheel;
	const Code *from;
	const Code *to;
	const GPtrArray *hunks;
} Difference;

/* `applied` says of each hunk whether it is. */
Candidate *laid_hunks(LaidTable *table, const Difference *difference, const gboolean *applied,
		      const char *label);

/* Whether the two differ in the package's code alone. If so, sets `wheel`. */
gboolean laid_share_base(Pair pair, WhichRelease *wheel);
