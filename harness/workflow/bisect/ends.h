/* The environments that a bisection starts from: its two ends, and the waypoints it may visit. */
#pragma once

#include "store/journal.h"
#include "workflow/bisect/bisect.h"
#include "workflow/environment/environment.h"
#include "workflow/environment/history.h"

typedef struct {
	Workspace *workspace;
	const BisectOptions *options;

	/* As the user gave them. */
	Environment *given_good; /* or NULL */
	Environment *given_bad;
	GPtrArray *revisions; /* Revision after the older end, if both are in one history */

	/* As they are built; set by ends_prepare(). */
	Manifest *good; /* NULL if an earlier date is to be found */
	Manifest *bad;
	gboolean narrowed; /* to what the case requires, and something was left out for that */
	gboolean bad_is_unbuilt; /* a run of it has failed in a build */
	/* Each Change between the given ends that these do not carry out; NULL without `good`. */
	GPtrArray *unswappable;
} Ends;

/* Borrows the arguments. The caller owns the result. */
Ends *ends_load(Workspace *workspace, const BisectOptions *options, GError **error);
void ends_free(Ends *ends);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ends, ends_free)

/* Tells another resolver than the workspace's of the extras and the checkouts. */
void ends_inform(const Ends *ends, Resolver *resolver);

/* May be called again. The journal keeps the result, since an index changes. */
gboolean ends_prepare(Ends *ends, const Journal *journal, gboolean narrow, GError **error);

/* With --with, or else in the case. May be NULL. */
GStrv ends_requirements(const Ends *ends);

/* `second` may be NULL. The result owns its manifests. */
GPtrArray *ends_prepare_together(const Ends *ends, const Manifest *first, const Manifest *second,
				 gboolean narrow, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Whether the bad end is a date, and the good one an earlier date. */
gboolean ends_are_dates(const Ends *ends);

/* For a move that is afresh. The caller owns the result, which is prepared. */
Manifest *ends_resolve_afresh(const Ends *ends, const Move *move, GError **error);

/* A bad end that does not build has other waypoints. */
void ends_note_outcome(Ends *ends, const Outcome *outcome);

guint ends_count_waypoints(const Ends *ends);

/* Prepared, with its label as its description. The caller owns the result. */
Manifest *ends_waypoint(const Ends *ends, guint index, GError **error);
