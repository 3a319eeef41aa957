/* What one step of planning concluded from the runs so far. */
#pragma once

#include "search/evidence/judge.h"

/* A boundary: a pair with nothing between its sides that can be judged. */
typedef struct {
	Pair pair;
	guint lead;           /* the id of the culprit; other differences are coupled to it */
	GPtrArray *searched;  /* each ReleaseLine on the way here */
	GPtrArray *obstacles; /* each Candidate that keeps its sides apart */
	Candidate *origin; /* a later start than the near end, to measure the cause from; or NULL */
	double confidence;
	const Package *first_fixed; /* or NULL */
	/* Both sides are the bad end's date, resolved afresh around a release of the lead. */
	gboolean is_fall;
} Edge;

/* A release of `pusher` makes the resolver take earlier releases of others on the far side. */
typedef struct {
	Pair pair; /* without sides if there is none */
	guint pusher;
} Fall;

/* One cause. */
typedef struct {
	Question question;
	int waypoint;       /* or -1 */
	Candidate *origin;  /* the near side that the cause is measured from */
	Candidate *minimal; /* the origin, with no more than what the far side needs */
	GPtrArray *edges;  /* Edge; all are needed. Empty if the changes could not be told apart. */
	Candidate *pinned; /* the question's bad end with this cause taken back, or NULL */
	/* The release that an earlier cause pinned back, if this one only serves that pin. */
	const Package *serves;
	gboolean in_company; /* its first test differs between the ends only in the whole suite */
	GHashTable *tests;   /* the set of the IDs of those that it breaks */
} Finding;

struct Findings {
	Verdict verdict;
	char *reason;
	GPtrArray *causes; /* Finding, each confirmed */
	Candidate *remedy; /* the bad end with every cause taken back, or NULL */
	gboolean remedy_passes;
	gboolean ends_differ;
	int good_waypoint;
	GHashTable *unexplained; /* of a suite: why a test has no cause, by its ID */
	Fall fall;
	Question first;     /* about the ends that the user gave */
	Upstream *upstream; /* all that a search upstream finds; else NULL */
};

Findings *findings_new(void);
void findings_free(Findings *findings);

/* Ends without a cause. Always STEP_GAVE_UP, for the caller to return. */
Step findings_give_up(Findings *findings, Verdict verdict, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

Finding *finding_new(const Question *question);
void finding_free(Finding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_free)

Edge *edge_new(Pair pair);
Edge *edge_copy(const Edge *edge);
void edge_free(Edge *edge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edge, edge_free)

/* Whether any edge of the finding differs in that package. */
gboolean finding_blames(const Finding *finding, guint id);
