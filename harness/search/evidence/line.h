/*
 * An ordered list of candidates that starts on one side of a failure and ends on the other:
 * commits, growing sets of changes, or releases. Searching any of them is the same weighted, noisy
 * halving.
 */
#pragma once

#include "search/evidence/judge.h"

typedef struct {
	Candidate *candidate; /* NULL until it is made */
	char *refusal;        /* why it cannot be made, or NULL */
	double prior;         /* that this is the first point of the far side, at any scale */
} Point;

typedef struct Line Line;

/* A kind of line that needs more has this as the first member of its own structure. */
struct Line {
	Purpose purpose;
	GArray *points; /* Point; the ends are made, but an open end is not */
	/* Gives a point its candidate or its refusal. NULL if all were made from the start. */
	Step (*make)(Search *search, Line *line, guint index);
	void (*clear)(Line *line); /* frees what its kind has added; or NULL */

	gboolean open_ended;    /* the last point is no candidate: there may be no far side */
	gboolean yields;        /* it ends at an untestable point, for another order may avoid it */
	gboolean lenient;       /* an untestable point is on the near side */
	double runs_afterwards; /* for the estimate */
};

/* Two points, each judged, with none between them that is. */
typedef struct {
	guint before;
	guint after;
} Bracket;

/*
 * The line remembered under `key`, or else a new one of `size` bytes that has no points yet. The
 * search owns it.
 */
Line *line_recall(Search *search, const char *key, Purpose purpose, size_t size);
void line_free(Line *line);

void line_add(Line *line, Candidate *candidate, double prior);
Point *line_point(const Line *line, guint index);
Pair line_pair(const Line *line, Bracket bracket);

Step line_make_point(Search *search, Line *line, guint index);

Step line_search(const Question *question, Line *line, Bracket *bracket);
