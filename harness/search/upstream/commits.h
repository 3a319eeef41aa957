/* Searches the commits between two releases, by laying their files over a wheel. */
#pragma once

#include "search/evidence/judge.h"
#include "search/upstream/laid.h"

/* Two candidates on a path, with the boundary between them. */
typedef struct {
	const GPtrArray *path; /* Commit */
	guint before;          /* where on the path each side's code is */
	guint after;
	Pair pair;
	const Commit *merge; /* that brought in the path, if that is a branch; or NULL */
} Span;

/*
 * The narrowest span, which is not yet confirmed. Its sides have the same code if the cause lies in
 * nothing that the commits lay over.
 */
Step commits_narrow(const Question *question, Span *span);

const Commit *span_commit(const Span *span, guint index);

/* Whether its sides are one commit and its parent, with all else the same. */
gboolean span_is_one_commit(const Span *span);
