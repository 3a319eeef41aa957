/* What was found below the two releases of a change: its commit, and its lines. */
#pragma once

#include "model/diff.h"

/* The less is known, the later. */
typedef enum {
	UPSTREAM_COMMIT,
	UPSTREAM_RANGE,  /* some commits could not be judged, or the cause cannot be laid over */
	UPSTREAM_WHEELS, /* lines, but no commit */
	UPSTREAM_UNAVAILABLE,
} UpstreamState;

/* What laying all of one wheel's files over the other has shown of the cause. */
typedef enum {
	CAUSE_ANYWHERE,
	CAUSE_IN_FILES,
	CAUSE_ELSEWHERE,
} Whereabouts;

typedef struct {
	char *file;     /* its path in the wheel */
	char *function; /* or NULL */
	char *diff;
} UpstreamLines;

/* Counted. Its texts may be NULL, but for the name. */
typedef struct {
	char *name;
	char *from; /* the releases */
	char *to;
	guint cause; /* of its bisection, from 1 */
	UpstreamState state;
	char *reason; /* why there is no commit, a sentence without its full stop */

	char *commit; /* in full */
	char *subject;
	char *merge_subject;   /* of the merge that brought it in */
	GPtrArray *candidates; /* the ids of a range's commits, oldest first */
	gboolean alone;        /* the commit does it with no other package changed */
	Whereabouts cause_is;  /* this is not stored */
	char *cleared_by; /* the package whose commit does it alone, so that this one does not */

	GPtrArray *lines;     /* UpstreamLines */
	gboolean fewest;      /* no hunk of them can be left out */
	gboolean taken_back;  /* they were tried by undoing them, and not by applying them */
	guint hunks;          /* of which they were chosen */
	guint runs;           /* in all */
	guint runs_for_lines; /* of those */
	gboolean cut_short;   /* so that resuming may find more */

	char *commit_link;
	char *pull_request_link;
	char *comparison_link;
} Upstream;

Upstream *upstream_new(void);
Upstream *upstream_ref(const Upstream *upstream);
void upstream_unref(Upstream *upstream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Upstream, upstream_unref)

/* An empty array that owns a reference to each of its elements. */
GPtrArray *upstream_list_new(void);

void upstream_add_lines(Upstream *upstream, const char *file, const char *function,
			const char *diff);

/* Adds a sentence to its reason. */
void upstream_explain(Upstream *upstream, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Why such a change has no commits to search, as a sentence without its full stop; or NULL. */
const char *upstream_obstacle(const Change *change);

/* Whether it tells more than the bisection did. */
gboolean upstream_is_answer(const Upstream *upstream);

const char *upstream_state_name(UpstreamState state);
