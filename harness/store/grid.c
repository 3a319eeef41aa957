#include "store/grid.h"

#include "base/error.h"
#include "base/json.h"
#include "formats/records/outcome_json.h"
#include "store/sql.h"

static GStrv column_list(sqlite3_stmt *row, int column)
{
	g_autoptr(json_t) array = sql_column_json(row, column);

	return array ? json_to_strv(array) : NULL;
}

/* ?2 asks for the whole. The logs of a thousand passes could take a hundred megabytes. */
static const char select_outcome[] =
	"SELECT status, started, signature, reason, exit_status, signal, seconds, peak_memory,"
	" metric, cold, host_hash,"
	" (SELECT content FROM texts WHERE id = log AND (?2 OR status != 'pass')),"
	" (SELECT content FROM texts WHERE id = traceback AND ?2),"
	" (SELECT content FROM texts WHERE id = loaded AND ?2),"
	" (SELECT content FROM texts WHERE id = failure AND ?2), ?2, has_metric"
	" FROM results WHERE id = ?1";

static void read_outcome(sqlite3_stmt *row, void *result)
{
	Outcome *outcome = outcome_new(STATUS_UNTESTABLE);
	g_autoptr(json_t) failure = sql_column_json(row, 14);
	gboolean is_whole = sqlite3_column_int(row, 15);

	status_from_name((const char *)sqlite3_column_text(row, 0), &outcome->status);
	outcome->started = sqlite3_column_int(row, 1);
	outcome->signature = sql_column_text(row, 2);
	outcome->reason = sql_column_text(row, 3);
	outcome->exit_status = sqlite3_column_int(row, 4);
	outcome->signal = sqlite3_column_int(row, 5);
	outcome->seconds = sqlite3_column_double(row, 6);
	outcome->peak_memory = sqlite3_column_int64(row, 7);
	outcome->metric = sqlite3_column_double(row, 8);
	outcome->has_metric = sqlite3_column_int(row, 16);
	outcome->cold = sqlite3_column_int(row, 9);
	outcome->host_hash = sql_column_text(row, 10);
	outcome->log = sql_column_text(row, 11);
	outcome->traceback = column_list(row, 12);
	outcome->loaded = column_list(row, 13);
	if (is_whole)
		outcome_failure_from_json(outcome, failure);
	*(Outcome **)result = outcome;
}

Outcome *store_load_outcome(Store *store, gint64 result, GError **error)
{
	g_autoptr(Outcome) outcome = NULL;

	if (!sql_run(store, select_outcome, SQL_VALUES(sql_integer(result), sql_integer(TRUE)),
		     read_outcome, (void *)&outcome, error))
		return NULL;
	if (!outcome)
		error_refuse(error, "%s has no result %" G_GINT64_FORMAT, store->path, result);
	return g_steal_pointer(&outcome);
}

/* The first column counts the lines from 1, without those that have no cell. */
static const char select_cells[] =
	"SELECT dense_rank() OVER (ORDER BY line), name, workaround, target, target_title,"
	" boundary, environment, judgement, detail,"
	" (SELECT hash FROM manifests WHERE id = manifest),"
	" (SELECT content FROM texts WHERE id = notes), failing, twin"
	" FROM cells JOIN cases ON cases.id = subject"
	" WHERE run = ? AND environment BETWEEN 0 AND ? - 1 ORDER BY line";

static GridLine *read_line(sqlite3_stmt *row, guint columns)
{
	GridLine *line = grid_line_new(columns);

	line->name = sql_column_text(row, 1);
	line->workaround = sql_column_text(row, 2);
	line->target = sql_column_text(row, 3);
	line->target_title = sql_column_text(row, 4);
	line->boundary = sql_column_text(row, 5);
	return line;
}

static void read_cell(sqlite3_stmt *row, void *data)
{
	Grid *grid = data;

	if (sqlite3_column_int64(row, 0) > grid->lines->len)
		g_ptr_array_add(grid->lines, read_line(row, grid->labels->len));

	GridLine *line = grid->lines->pdata[grid->lines->len - 1];
	Cell *cell = g_new0(Cell, 1);

	cell->judgement = judgement_from_name((const char *)sqlite3_column_text(row, 7));
	cell->detail = sql_column_text(row, 8);
	cell->manifest_hash = sql_column_text(row, 9);
	cell->notes = column_list(row, 10);
	cell->results[SCRIPT_FAILING] = sqlite3_column_int64(row, 11);
	cell->results[SCRIPT_TWIN] = sqlite3_column_int64(row, 12);
	line->cells->pdata[sqlite3_column_int(row, 6)] = cell;
	grid->counts[cell->judgement]++;
}

static gboolean load_outcomes(Store *store, Cell *cell, GError **error)
{
	for (Script script = SCRIPT_FAILING; cell && script <= SCRIPT_TWIN; script++) {
		const SqlValue *values =
			SQL_VALUES(sql_integer(cell->results[script]), sql_integer(FALSE));

		if (!sql_run(store, select_outcome, values, read_outcome,
			     (void *)&cell->outcomes[script], error))
			return FALSE;
	}
	return TRUE;
}

static void read_run(sqlite3_stmt *row, void *data)
{
	Grid *grid = data;

	grid->kind = run_kind_from_name((const char *)sqlite3_column_text(row, 0));
	grid->command = sql_column_text(row, 1);
	grid->started = sqlite3_column_int64(row, 2);
	grid->finished = sqlite3_column_type(row, 3) != SQLITE_NULL;
}

Grid *store_load_grid(Store *store, gint64 run, GError **error)
{
	const char *select_run = "SELECT kind, command, started, finished FROM runs WHERE id = ?";
	const char *select_labels =
		"SELECT label FROM environments WHERE run = ? ORDER BY position";
	const SqlValue *id = SQL_VALUES(sql_integer(run));
	g_autoptr(Grid) grid = grid_new();

	grid->id = run;
	if (!sql_run(store, select_run, id, read_run, grid, error) ||
	    !sql_run(store, select_labels, id, sql_collect_text, grid->labels, error) ||
	    !sql_run(store, select_cells,
		     SQL_VALUES(sql_integer(run), sql_integer(grid->labels->len)), read_cell, grid,
		     error))
		return NULL;
	for (guint i = 0; i < grid->lines->len; i++) {
		const GridLine *line = grid->lines->pdata[i];

		for (guint column = 0; column < line->cells->len; column++) {
			if (!load_outcomes(store, line->cells->pdata[column], error))
				return NULL;
		}
	}
	if (!grid->command) {
		error_refuse(error, "%s has no run %" G_GINT64_FORMAT, store->path, run);
		return NULL;
	}
	return g_steal_pointer(&grid);
}

GPtrArray *store_load_latest_grids(Store *store, GError **error)
{
	const char *sql = "SELECT id FROM runs WHERE kind = ?"
			  " AND EXISTS (SELECT 1 FROM cells WHERE run = runs.id)"
			  " ORDER BY id DESC LIMIT 1";
	g_autoptr(GPtrArray) grids = g_ptr_array_new_with_free_func((GDestroyNotify)grid_free);

	for (RunKind kind = 0; kind < RUN_KIND_COUNT; kind++) {
		const SqlValue *values = SQL_VALUES(sql_text(run_kind_name(kind)));
		gint64 run = 0;

		if (!sql_run(store, sql, values, sql_read_integer, &run, error))
			return NULL;
		if (!run)
			continue;

		Grid *grid = store_load_grid(store, run, error);
		if (!grid)
			return NULL;
		g_ptr_array_add(grids, grid);
	}
	return g_steal_pointer(&grids);
}
