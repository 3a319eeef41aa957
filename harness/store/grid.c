#include "store/grid.h"

#include "base/error.h"
#include "base/json.h"
#include "store/sql.h"

static GStrv column_list(sqlite3_stmt *row, int column)
{
	const char *text = (const char *)sqlite3_column_text(row, column);
	g_autoptr(json_t) array = text ? json_loads(text, 0, NULL) : NULL;

	return array ? json_to_strv(array) : NULL;
}

/* ?2 asks for the whole. The logs of a thousand passes could take a hundred megabytes. */
static const char select_outcome[] =
	"SELECT status, started, signature, reason, exit_status, signal, seconds, peak_memory,"
	" metric, cold, host_hash,"
	" (SELECT content FROM texts WHERE id = log AND (?2 OR status != 'pass')),"
	" (SELECT content FROM texts WHERE id = traceback AND ?2),"
	" (SELECT content FROM texts WHERE id = loaded AND ?2)"
	" FROM results WHERE id = ?1";

static void read_outcome(sqlite3_stmt *row, void *result)
{
	Outcome *outcome = outcome_new(STATUS_UNTESTABLE);

	status_from_name((const char *)sqlite3_column_text(row, 0), &outcome->status);
	outcome->started = sqlite3_column_int(row, 1);
	outcome->signature = sql_column_text(row, 2);
	outcome->reason = sql_column_text(row, 3);
	outcome->exit_status = sqlite3_column_int(row, 4);
	outcome->signal = sqlite3_column_int(row, 5);
	outcome->seconds = sqlite3_column_double(row, 6);
	outcome->peak_memory = sqlite3_column_int64(row, 7);
	outcome->metric = sqlite3_column_double(row, 8);
	outcome->cold = sqlite3_column_int(row, 9);
	outcome->host_hash = sql_column_text(row, 10);
	outcome->log = sql_column_text(row, 11);
	outcome->traceback = column_list(row, 12);
	outcome->loaded = column_list(row, 13);
	*(Outcome **)result = outcome;
}

Outcome *store_load_outcome(Store *store, gint64 result, GError **error)
{
	g_autoptr(Outcome) outcome = NULL;

	if (!sql_run(store, select_outcome, SQL_VALUES(sql_integer(result), sql_integer(TRUE)),
		     read_outcome, (void *)&outcome, error))
		return NULL;
	if (!outcome)
		g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
			    "%s has no result %" G_GINT64_FORMAT, store->path, result);
	return g_steal_pointer(&outcome);
}

typedef struct {
	Store *store;
	Grid *grid;
	gint64 last_line;
	GError *error;
} GridReader;

static void load_script(GridReader *reader, Cell *cell, Script script, gint64 result)
{
	const SqlValue *values = SQL_VALUES(sql_integer(result), sql_integer(FALSE));

	cell->results[script] = result;
	if (result && !reader->error)
		sql_run(reader->store, select_outcome, values, read_outcome,
			(void *)&cell->outcomes[script], &reader->error);
}

static const char select_cells[] =
	"SELECT line, name, workaround, target, target_title, boundary,"
	" environment, judgement, detail, (SELECT hash FROM manifests WHERE id = manifest),"
	" (SELECT content FROM texts WHERE id = notes), failing, twin"
	" FROM cells JOIN cases ON cases.id = subject WHERE run = ? ORDER BY line";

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
	GridReader *reader = data;
	Grid *grid = reader->grid;
	gint64 number = sqlite3_column_int64(row, 0);
	gint64 column = sqlite3_column_int64(row, 6);

	if (column < 0 || column >= grid->labels->len)
		return;
	if (grid->lines->len == 0 || number != reader->last_line)
		g_ptr_array_add(grid->lines, read_line(row, grid->labels->len));
	reader->last_line = number;

	GridLine *line = grid->lines->pdata[grid->lines->len - 1];
	Cell *cell = g_new0(Cell, 1);

	cell->judgement = judgement_from_name((const char *)sqlite3_column_text(row, 7));
	cell->detail = sql_column_text(row, 8);
	cell->manifest_hash = sql_column_text(row, 9);
	cell->notes = column_list(row, 10);
	load_script(reader, cell, SCRIPT_FAILING, sqlite3_column_int64(row, 11));
	load_script(reader, cell, SCRIPT_TWIN, sqlite3_column_int64(row, 12));
	line->cells->pdata[column] = cell;
	grid->counts[cell->judgement]++;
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
	GridReader reader = { .store = store, .grid = grid };

	grid->id = run;
	if (!sql_run(store, select_run, id, read_run, grid, error) ||
	    !sql_run(store, select_labels, id, sql_collect_text, grid->labels, error) ||
	    !sql_run(store, select_cells, id, read_cell, &reader, error)) {
		g_clear_error(&reader.error);
		return NULL;
	}
	if (reader.error) {
		g_propagate_error(error, reader.error);
		return NULL;
	}
	if (!grid->command) {
		g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
			    "%s has no run %" G_GINT64_FORMAT, store->path, run);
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
