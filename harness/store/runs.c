#include "store/runs.h"

#include "base/json.h"
#include "formats/records/outcome_json.h"
#include "store/sql.h"

/* Each put_ function gives the id of its row, or 0 if there was nothing to put. */

static gint64 put_list(Transaction *transaction, const char *const *list)
{
	if (!list)
		return 0;

	g_autoptr(json_t) array = json_from_strv(list);
	g_autofree char *text = json_to_text(array, JSON_COMPACT);

	return transaction_put_text(transaction, text);
}

static gint64 put_failure(Transaction *transaction, const Outcome *outcome)
{
	g_autoptr(json_t) failure = outcome_failure_to_json(outcome);
	g_autofree char *text = json_is_null(failure) ? NULL : json_to_text(failure, JSON_COMPACT);

	return transaction_put_text(transaction, text);
}

static const char insert_manifest[] =
	"INSERT OR IGNORE INTO manifests (hash, content) VALUES (?, ?)";
static const char find_manifest[] = "SELECT id FROM manifests WHERE hash = ?";

static gint64 put_manifest(Transaction *transaction, const CellRecord *cell)
{
	if (!cell->manifest_hash)
		return 0;

	if (cell->manifest_text)
		transaction_run(
			transaction, insert_manifest,
			SQL_VALUES(sql_text(cell->manifest_hash), sql_text(cell->manifest_text)));
	return transaction_run(transaction, find_manifest,
			       SQL_VALUES(sql_text(cell->manifest_hash)));
}

static gint64 put_case(Transaction *transaction, const CellRecord *cell)
{
	const char *sql = "INSERT INTO cases (name, hash, target, target_title, title, source,"
			  " workaround, failing_script, twin_script)"
			  " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)"
			  " ON CONFLICT (name, hash, target) DO UPDATE"
			  " SET target_title = ?4, title = ?5, source = ?6, workaround = ?7"
			  " RETURNING id";
	const Case *subject = cell->subject;
	gint64 failing = transaction_put_text(transaction, cell->scripts[SCRIPT_FAILING]);
	gint64 twin = transaction_put_text(transaction, cell->scripts[SCRIPT_TWIN]);
	const SqlValue *values = SQL_VALUES(
		sql_text(subject->name), sql_text(subject->hash), sql_text(cell->target->name),
		sql_text(cell->target->title), sql_text(subject->title), sql_text(subject->source),
		sql_text(subject->workaround), sql_reference(failing), sql_reference(twin));

	return transaction_run(transaction, sql, values);
}

static gint64 put_result(Transaction *transaction, gint64 run, gint64 manifest,
			 const CellRecord *cell, Script script)
{
	const char *sql = "INSERT INTO results (manifest, host_hash, case_hash, script, target,"
			  " target_hash, run, recorded, status, started, signature, reason,"
			  " exit_status, signal, seconds, peak_memory, metric, cold, log,"
			  " traceback, loaded, failure, job_hash, has_metric)"
			  " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
			  " ?, ?, ?) RETURNING id";
	const Outcome *outcome = cell->outcomes[script];

	if (!outcome || cell->results[script])
		return cell->results[script];

	gint64 log = transaction_put_text(transaction, outcome->log);
	gint64 traceback = put_list(transaction, (const char *const *)outcome->traceback);
	gint64 loaded = put_list(transaction, (const char *const *)outcome->loaded);
	gint64 failure = put_failure(transaction, outcome);
	g_autofree char *job = cell->jobs[script] ? job_hash(cell->jobs[script]) : NULL;
	const SqlValue *values = SQL_VALUES(
		sql_reference(manifest), sql_text(outcome->host_hash),
		sql_text(cell->subject->hash), sql_text(script_name(script)),
		sql_text(cell->target->name), sql_text(cell->target->hash), sql_integer(run),
		sql_now(), sql_text(status_name(outcome->status)), sql_integer(outcome->started),
		sql_text(outcome->signature), sql_text(outcome->reason),
		sql_integer(outcome->exit_status), sql_integer(outcome->signal),
		sql_real(outcome->seconds), sql_integer(outcome->peak_memory),
		sql_real(outcome->metric), sql_integer(outcome->cold), sql_reference(log),
		sql_reference(traceback), sql_reference(loaded), sql_reference(failure),
		sql_text(job), sql_integer(outcome->has_metric));

	return transaction_run(transaction, sql, values);
}

gint64 store_begin_run(Store *store, RunKind kind, const char *command, const char *const *labels,
		       GError **error)
{
	Transaction transaction = transaction_begin(store);
	gint64 run = transaction_run(
		&transaction,
		"INSERT INTO runs (kind, command, started) VALUES (?, ?, ?) RETURNING id",
		SQL_VALUES(sql_text(run_kind_name(kind)), sql_text(command), sql_now()));

	for (int i = 0; labels[i]; i++) {
		transaction_run(&transaction,
				"INSERT INTO environments (run, position, label) VALUES (?, ?, ?)",
				SQL_VALUES(sql_integer(run), sql_integer(i), sql_text(labels[i])));
	}
	return transaction_commit(&transaction, error) ? run : 0;
}

gboolean store_put_cell(Store *store, gint64 run, const CellRecord *cell, GError **error)
{
	const char *sql = "INSERT INTO cells (run, line, environment, subject, boundary, judgement,"
			  " detail, manifest, notes, failing, twin)"
			  " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
	Transaction transaction = transaction_begin(store);
	gint64 subject = put_case(&transaction, cell);
	gint64 manifest = put_manifest(&transaction, cell);
	gint64 notes = put_list(&transaction, cell->notes);
	gint64 failing = put_result(&transaction, run, manifest, cell, SCRIPT_FAILING);
	gint64 twin = put_result(&transaction, run, manifest, cell, SCRIPT_TWIN);

	transaction_run(
		&transaction, sql,
		SQL_VALUES(sql_integer(run), sql_integer(cell->line), sql_integer(cell->column),
			   sql_integer(subject), sql_text(cell->boundary),
			   sql_text(judgement_name(cell->judgement)), sql_text(cell->detail),
			   sql_reference(manifest), sql_reference(notes), sql_reference(failing),
			   sql_reference(twin)));
	return transaction_commit(&transaction, error);
}

gint64 store_put_result(Store *store, gint64 run, const CellRecord *cell, Script script,
			GError **error)
{
	Transaction transaction = transaction_begin(store);
	gint64 manifest = put_manifest(&transaction, cell);
	gint64 result = put_result(&transaction, run, manifest, cell, script);

	return transaction_commit(&transaction, error) ? result : 0;
}

gboolean store_put_manifest(Store *store, const char *hash, const char *text, GError **error)
{
	return sql_run(store, insert_manifest, SQL_VALUES(sql_text(hash), sql_text(text)), NULL,
		       NULL, error);
}

gboolean store_has_manifest(Store *store, const char *hash)
{
	gint64 id = 0;

	return sql_run(store, find_manifest, SQL_VALUES(sql_text(hash)), sql_read_integer, &id,
		       NULL) &&
	       id != 0;
}

gboolean store_finish_run(Store *store, gint64 run, GError **error)
{
	return sql_run(store, "UPDATE runs SET finished = ? WHERE id = ?",
		       SQL_VALUES(sql_now(), sql_integer(run)), NULL, NULL, error);
}
