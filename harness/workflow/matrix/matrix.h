/* Replays cases in environments, judges each cell, and records it. */
#pragma once

#include "store/grid.h"
#include "workflow/workspace.h"

/* Each list may be NULL. A case must match one entry of each list that is given. */
typedef struct {
	const char *const *names; /* CASE arguments, or globs for the names in cases/ */
	const char *const *tags;
	const char *const *targets;
	gboolean with_boundaries;
	gboolean shipped; /* choose among those that ship with lastgood, not in cases/ */
} CaseFilter;

/* An array that owns its cases. To find none is an INPUT error. */
GPtrArray *matrix_select_cases(const CaseFilter *filter, GError **error) G_GNUC_WARN_UNUSED_RESULT;

typedef struct {
	RunKind kind;
	const GPtrArray *cases;
	const char *const *environments; /* ENV arguments; NULL is the current one */
	const char *command;             /* the command line that repeats it */
} MatrixRequest;

/*
 * The caller owns the result. After an error, the cells that were finished are in the store, and
 * the workspace can run no more jobs.
 */
Grid *matrix_run(Workspace *workspace, const MatrixRequest *request,
		 GError **error) G_GNUC_WARN_UNUSED_RESULT;
