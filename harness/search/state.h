/*
 * The inside of a search, which remembers answers rather than decisions. Each step plans again
 * from the start, so a run that contradicts an earlier one undoes whatever was built on it.
 */
#pragma once

#include "search/evidence/candidate.h"
#include "search/search.h"
#include "search/step.h"

/* A request, and its answer once there is one. */
typedef struct {
	Request request; /* first, so that the driver's pointer leads back here */
	const char *key; /* under which it is remembered; NULL for a run */
	gboolean answered;
	Run run;              /* of REQUEST_RUN */
	Candidate *candidate; /* the answer; NULL if there is none */
	Manifest *manifest;   /* the answer as it was given */
	char *label;          /* of the candidate when it was asked for */
	char *refusal;        /* why there is none */
	GPtrArray *list;      /* the answer, if it is one */
} Query;

/* Which part of each run counts: see evidence/focus.h. All zero stands for the whole command. */
typedef struct {
	const char *test;
	gboolean whole; /* judge by runs of the whole suite, not by runs of chosen tests */
	/* Of the test's failure at the bad end. Tests with the same signature share a ranking. */
	const char *signature;
} Focus;

typedef struct Findings Findings;
typedef struct LaidTable LaidTable;
typedef struct MixTable MixTable;
typedef struct OutputEvidence OutputEvidence;

struct Search {
	SearchOptions options;
	MixTable *mixes;
	LaidTable *laid; /* replaces `mixes` in a search upstream */
	Candidate *good; /* NULL until one is found, if none was given */
	Candidate *bad;

	GPtrArray *queries;     /* owns them all */
	GHashTable *remembered; /* key to Query, for all but runs */
	GPtrArray *open;
	/* By key. Once made they keep their order, so that the runs made along them stay useful. */
	GHashTable *changes;
	GHashTable *lines;
	/* The Edge last found within each pair. It is kept until its own runs contradict it. */
	GHashTable *edges;
	GHashTable *attributions; /* see suite/attribute.c */
	OutputEvidence *outputs;  /* see evidence/outputs.c; or NULL */

	GPtrArray *numbered; /* each Candidate that was to be run */
	GPtrArray *history;  /* each Run, in the order in which they were asked for */
	GPtrArray *trials;   /* in the order in which they ended */
	guint round;
	guint runs;
	gboolean stopped;

	Outcome *test_passed; /* what a run is, seen with the focus on a test that did not fail */
	Outcome *test_missing;

	/* Of the latest step. */
	Focus focus;
	const GPtrArray *in_question; /* the IDs of the tests that still lack a cause */
	const GPtrArray *sample;      /* those of them that guide the search */
	Findings *findings;
	Pair closest;      /* the two candidates that are known to lie nearest to the boundary */
	double runs_left;  /* for the cause that is being sought */
	double runs_later; /* for those of other tests */
	gboolean out_of_runs;
	char *impasse; /* why more runs would tell nothing, and what to do; or NULL */
};
