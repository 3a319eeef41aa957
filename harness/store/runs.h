/* Records a run of cases in environments, cell by cell. store/grid.h reads it back. */
#pragma once

#include "model/job.h"
#include "model/target.h"
#include "store/grid.h"

/* Borrows everything. */
typedef struct {
	guint line;
	guint column;
	const Case *subject;
	const Target *target;
	const char *scripts[2]; /* their text, by Script; or NULL */
	const char *boundary;   /* the change, in a run of RUN_BOUNDARIES */

	const char *manifest_hash; /* NULL, as are the outcomes, if there was no manifest to run */
	const char *manifest_text; /* may be NULL if the store has that manifest */
	const char *const *notes;  /* or NULL */

	Judgement judgement;
	const char *detail;
	const Job *jobs[2];         /* those that had the outcomes; or NULL */
	const Outcome *outcomes[2]; /* by Script; or NULL */
	gint64 results[2];          /* where an outcome is in the store already, its id; else 0 */
} CellRecord;

/* `labels` names the columns. Returns the run's id, or 0 on error. */
gint64 store_begin_run(Store *store, RunKind kind, const char *command, const char *const *labels,
		       GError **error);

/* Durable on return, whole or not at all. */
gboolean store_put_cell(Store *store, gint64 run, const CellRecord *cell, GError **error);

/* Keeps one outcome of a cell that is not finished yet. Returns its id, or 0 on error. */
gint64 store_put_result(Store *store, gint64 run, const CellRecord *cell, Script script,
			GError **error);

/* Keeps a manifest that no cell may come to use. */
gboolean store_put_manifest(Store *store, const char *hash, const char *text, GError **error);

/* FALSE also if the store cannot be read. */
gboolean store_has_manifest(Store *store, const char *hash);

gboolean store_finish_run(Store *store, gint64 run, GError **error);
