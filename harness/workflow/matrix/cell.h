/* Runs, judges and stores one case in one environment. */
#pragma once

#include "workflow/matrix/plan.h"

/* The cell's job for a script, which is made on first use. */
const Job *matrix_cell_job(const Workspace *workspace, PlannedCell *cell, Script script);

/* The submission is the cell's own, so a script can have only one under way. */
void matrix_cell_submit(const Workspace *workspace, PlannedCell *cell, Script script, void *tag);

/* The script that one of the cell's submissions ran. */
Script matrix_cell_script(const PlannedCell *cell, const Submission *submission);

/* For a cell with an obstacle or its outcomes. It may set `detail`, which the caller frees. */
Judgement matrix_cell_judge(const PlannedCell *cell, char **detail);

/* Keeps an outcome before the cell is complete. Returns its id, or 0 on error. */
gint64 matrix_cell_store_result(Store *store, gint64 run, const PlannedCell *cell, Script script,
				const Outcome *outcome, GError **error);

gboolean matrix_cell_store(Store *store, gint64 run, const PlannedCell *cell, GError **error);
