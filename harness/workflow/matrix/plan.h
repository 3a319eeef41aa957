/* What a matrix will run: the environment of each cell, worked out before anything is built. */
#pragma once

#include "model/target.h"
#include "workflow/matrix/matrix.h"

/* The columns of RUN_BOUNDARIES. */
enum {
	SIDE_PASSES,
	SIDE_FAILS,
};

typedef struct {
	guint line;
	guint column;
	const Case *subject;
	const Target *target;
	const Boundary *boundary; /* or NULL */

	Manifest *manifest; /* prepared, or that of a live environment; NULL with an obstacle */
	char *manifest_hash;
	char *live_python;
	char *obstacle; /* why it cannot be run; or NULL */

	/* For whoever runs it, by Script. The plan frees the jobs and the outcomes. */
	Job *jobs[2]; /* NULL until matrix_cell_job() */
	Submission submissions[2];
	Outcome *outcomes[2];
	gint64 results[2]; /* where an outcome is in the store already, its id */
} PlannedCell;

void planned_cell_clear(PlannedCell *cell);

typedef struct {
	GStrv labels;       /* of the columns */
	GPtrArray *targets; /* by case */
	GPtrArray *cells;   /* those that share an environment are next to each other */
} MatrixPlan;

/* Borrows the request's cases. The caller owns the result. */
MatrixPlan *matrix_plan(Workspace *workspace, const MatrixRequest *request,
			GError **error) G_GNUC_WARN_UNUSED_RESULT;
void matrix_plan_free(MatrixPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MatrixPlan, matrix_plan_free)
