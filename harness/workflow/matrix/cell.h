/* Runs, judges and stores one case in one environment. */
#pragma once

#include "workflow/matrix/plan.h"

/* The job is the cell's own, so a script can have only one under way. */
void matrix_cell_submit(const Workspace *workspace, PlannedCell *cell, Script script, void *tag);

/* The cell has an obstacle, or its outcomes. Sets `detail`, which the caller frees, or leaves it.
 */
Judgement matrix_cell_judge(const PlannedCell *cell, char **detail);

/* Keeps an outcome before the cell is complete. Returns its id, or 0 on error. */
gint64 matrix_cell_store_result(Store *store, gint64 run, const PlannedCell *cell, Script script,
				const Outcome *outcome, GError **error);

gboolean matrix_cell_store(Store *store, gint64 run, const PlannedCell *cell, GError **error);
