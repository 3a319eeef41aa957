/* What one step of planning concluded from the runs so far. */
#pragma once

#include "search/evidence/judge.h"

/* A pair that cannot be narrowed any further. */
typedef struct {
	Pair pair;
	guint lead;          /* the slot of the culprit; other differences are coupled to it */
	GPtrArray *searched; /* each Line of releases on the way here */
	double confidence;
	const Package *first_fixed; /* or NULL */
} Edge;

/* One cause. */
typedef struct {
	Question question;
	int waypoint;     /* or -1 */
	Mix *origin;      /* the near side that the cause is measured from */
	Mix *minimal;     /* the origin, with no more than what the far side needs */
	GPtrArray *edges; /* Edge; all are needed. Empty if the changes could not be told apart. */
	Mix *pinned;      /* the question's bad end with this cause taken back, or NULL */
} Finding;

struct Findings {
	Verdict verdict;
	char *reason;
	GPtrArray *causes; /* Finding, each confirmed */
	Mix *remedy;       /* the bad end with every cause taken back, or NULL */
	gboolean remedy_passes;
	gboolean ends_differ;
	int good_waypoint;
	Question first; /* about the ends that the user gave */
};

Findings *findings_new(void);
void findings_free(Findings *findings);

/* Ends without a cause. Always TRUE, for the caller to return. */
gboolean findings_give_up(Findings *findings, Verdict verdict, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

Finding *finding_new(const Question *question);
void finding_free(Finding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_free)

Edge *edge_new(Pair pair);
Edge *edge_copy(const Edge *edge);
void edge_free(Edge *edge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edge, edge_free)

/* Whether any edge of the finding differs in that slot. */
gboolean finding_blames(const Finding *finding, guint slot);
