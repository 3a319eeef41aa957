/*
 * A row of environments that starts on one side of a failure and ends on the other: commits,
 * growing sets of changes, or releases. Searching any of them is the same weighted, noisy halving.
 */
#pragma once

#include "search/evidence/judge.h"

typedef struct {
	Mix *mix;        /* NULL until it is made */
	char *refusal;   /* why it cannot be made, or NULL */
	GPtrArray *pins; /* make it by moving to these; if NULL, it is a waypoint */
	double prior;    /* that this is the first point of the far side, at any scale */
} Point;

typedef struct {
	Purpose purpose;
	GArray *points; /* Point; the ends are made, but an open end is not */
	Pair moves;     /* points are made from `before`, towards `after` */
	guint slot;     /* of the package whose releases these are, if they are */

	guint lead; /* the slot that a move must leave between its two versions, if `guarded` */
	gboolean guarded;

	gboolean open_ended;    /* the last point is no environment: there may be no far side */
	gboolean yields;        /* it ends at an untestable point, for another order may avoid it */
	gboolean lenient;       /* an untestable point is on the near side */
	double runs_afterwards; /* for the estimate */
} Line;

/* Two points, each judged, with none between them that is. */
typedef struct {
	guint before;
	guint after;
} Bracket;

/* The line remembered under `key`, or else a new one that has no points yet. The search owns it. */
Line *line_recall(Search *search, const char *key, Purpose purpose);
void line_free(Line *line);

/* Takes the pins. */
void line_add(Line *line, Mix *mix, GPtrArray *pins, double prior);
Point *line_point(const Line *line, guint index);
Pair line_pair(const Line *line, Bracket bracket);

/* Until the point has its mix or its refusal. */
gboolean line_make_point(Search *search, Line *line, guint index);

gboolean line_search(const Question *question, Line *line, Bracket *bracket);
