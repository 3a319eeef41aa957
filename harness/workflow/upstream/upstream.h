/* Goes on from the releases that a bisection blames, to their commits and lines. */
#pragma once

#include "model/bisection.h"
#include "workflow/workspace.h"

typedef struct {
	GStrv repositories; /* each NAME=PATH_OR_URL, as typed; or NULL */
	gboolean no_clone;
	GStrv packages; /* the only ones to look into; NULL for all */
	gboolean resume;
	guint max_runs;  /* for each change; 0 takes the default */
	gint64 deadline; /* g_get_monotonic_time() after which no run starts; or 0 */
	gboolean strict; /* a name that is no package of the bisection's is an error */
} UpstreamRequest;

/* Fails with INPUT unless each of its repositories is well formed and, if it is a path, there. */
gboolean upstream_request_check(const UpstreamRequest *request, GError **error);

/*
 * Gives the bisection with what was found, and is now stored, for each culprit and each change
 * coupled to one. A NULL `id` is the latest bisection. The caller owns the result.
 */
Bisection *upstream_run(Workspace *workspace, const char *id, const UpstreamRequest *request,
			GError **error) G_GNUC_WARN_UNUSED_RESULT;
