/* Shrinks what a bisection ran to a minimal case, which shows the same boundary. */
#pragma once

#include "model/bisection.h"
#include "workflow/workspace.h"

enum {
	REDUCE_DEFAULT_RUNS = 200,
};

typedef struct {
	const char *id; /* NULL for the latest bisection */
	guint cause;    /* from 1 */
	guint max_runs;
	const char *folder;
	gboolean without_view; /* candidates may run in the real folders where there is no view */
} ReduceRequest;

/*
 * Writes the case and stores it. Gives the bisection, in which that cause has its reduction. After
 * Ctrl-C that is the best so far, and `interrupted` is set. The caller owns the result.
 */
Bisection *reduce_run(Workspace *workspace, const ReduceRequest *request, gboolean *interrupted,
		      GError **error) G_GNUC_WARN_UNUSED_RESULT;
