/* A line along the releases of one package, whose points the resolver makes when they are needed.
 */
#pragma once

#include "search/evidence/line.h"

typedef struct {
	Line line;
	guint id;        /* of the package */
	Pair moves;      /* points are made from `before`, towards `after` */
	GPtrArray *pins; /* by point, the array of Package to move to; NULL for an end */
	guint lead;      /* the id that a move must leave between its two versions, if `guarded` */
	gboolean guarded;
	MoveWay way;
} ReleaseLine;

/* As line_recall(). */
ReleaseLine *release_line_recall(Search *search, const char *key, Purpose purpose);

/* Adds an end, or a point to make by moving to the pins, which it takes. */
void release_line_add(ReleaseLine *line, Candidate *end, GPtrArray *pins, double prior);

/* The release that a point stands for. */
const Package *release_line_pin(const ReleaseLine *line, guint index);
