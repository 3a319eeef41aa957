/*
 * The inside of a search, which remembers answers rather than decisions. Each step plans again
 * from the start, so a run that contradicts an earlier one undoes whatever was built on it.
 *
 * A planning function that returns gboolean gives FALSE when it has asked for something, and its
 * caller then does the same.
 */
#pragma once

#include "search/packages/mix.h"
#include "search/search.h"

typedef struct {
	Request request; /* first, so that the driver's pointer leads back here */
	const char *key; /* under which it is remembered; NULL for a run */
	gboolean answered;
	Mix *mix;            /* the one to run, or the answer; NULL if there is none */
	Manifest *manifest;  /* the answer as it was given */
	char *label;         /* of the mix when it was asked for */
	char *refusal;       /* why there is none */
	GPtrArray *releases; /* the answer to REQUEST_RELEASES */
} Inquiry;

typedef struct Findings Findings;

struct Search {
	SearchOptions options;
	MixPool *pool;
	Mix *good; /* NULL until one is found, if none was given */
	Mix *bad;

	GPtrArray *inquiries;   /* owns them all */
	GHashTable *remembered; /* key to Inquiry, for all but runs */
	GPtrArray *open;
	/* By key. Once made they keep their order, so that the runs made along them stay useful. */
	GHashTable *changes;
	GHashTable *lines;
	/* What each pair was last narrowed to, which stands until its own runs say no. */
	GHashTable *edges;

	GPtrArray *numbered; /* each Mix that was to be run */
	GPtrArray *trials;
	guint runs;
	gboolean stopped;

	/* Of the latest step. */
	Findings *findings;
	Pair narrowest;
	double runs_left;
	gboolean out_of_runs;
	char *impasse; /* why more runs would tell nothing, and what to do; or NULL */
};
