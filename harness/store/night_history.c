#include "store/night_history.h"

#include "store/grid.h"
#include "store/sql.h"

void night_sighting_clear(NightSighting *sighting)
{
	g_clear_pointer(&sighting->manifest, g_free);
	g_clear_pointer(&sighting->signature, g_free);
}

void script_history_clear(ScriptHistory *history)
{
	night_sighting_clear(&history->judged);
	night_sighting_clear(&history->passed);
	night_sighting_clear(&history->broke);
}

static void read_sighting(sqlite3_stmt *row, void *data)
{
	NightSighting *sighting = data;

	sighting->night = sqlite3_column_int64(row, 0);
	sighting->started = sqlite3_column_int64(row, 1);
	sighting->manifest = sql_column_text(row, 2);
	sighting->signature = sql_column_text(row, 3);
	sighting->explained = sqlite3_column_int(row, 4);
}

gboolean store_find_resolution(Store *store, const char *track, NightSighting *last, GError **error)
{
	const char *sql = "SELECT run, started, content, NULL, 0 FROM night_tracks"
			  " JOIN environments USING (run, position) JOIN runs ON runs.id = run"
			  " JOIN manifests ON manifests.id = manifest"
			  " WHERE label = ? ORDER BY run DESC LIMIT 1";

	return sql_run(store, sql, SQL_VALUES(sql_text(track)), read_sighting, last, error);
}

#define SELECT_SIGHTING(condition)                                                      \
	"SELECT cells.run, runs.started,"                                               \
	" (SELECT content FROM manifests WHERE id = cells.manifest), signature,"        \
	" causes != '[]' FROM cells"                                                    \
	" JOIN night_results AS told USING (run, line, environment)"                    \
	" JOIN environments ON environments.run = cells.run AND position = environment" \
	" JOIN runs ON runs.id = cells.run"                                             \
	" JOIN results ON results.id = iif(?3 = 'twin', twin, failing)"                 \
	" WHERE label = ?1 AND subject IN (SELECT id FROM cases WHERE name = ?2)"       \
	" AND (" condition ") ORDER BY cells.run DESC LIMIT 1"

gboolean store_find_history(Store *store, const char *track, const char *case_name, Script script,
			    ScriptHistory *history, GError **error)
{
	const char *judged = SELECT_SIGHTING(
		"status = 'pass' OR told.script = ?3 AND state IN ('new', 'still_failing')");
	const char *passed = SELECT_SIGHTING("status = 'pass'");
	const char *broke = SELECT_SIGHTING("told.script = ?3 AND state = 'new'");
	const SqlValue *values =
		SQL_VALUES(sql_text(track), sql_text(case_name), sql_text(script_name(script)));

	if (!sql_run(store, judged, values, read_sighting, &history->judged, error) ||
	    !sql_run(store, passed, values, read_sighting, &history->passed, error))
		return FALSE;
	return !history->judged.signature ||
	       sql_run(store, broke, values, read_sighting, &history->broke, error);
}

static void stored_result_free(StoredResult *result)
{
	outcome_unref(result->outcome);
	g_free(result);
}

static void read_result(sqlite3_stmt *row, void *results)
{
	StoredResult *result = g_new0(StoredResult, 1);

	result->id = sqlite3_column_int64(row, 0);
	result->killed = sqlite3_column_int(row, 1);
	g_ptr_array_add(results, result);
}

/* The verdicts that nights had under a key, on any host. */
#define FROM_RESULTS_OF_KEY                                                             \
	" FROM results JOIN runs ON runs.id = run"                                      \
	" WHERE manifest = (SELECT id FROM manifests WHERE hash = ?) AND case_hash = ?" \
	" AND script = ? AND target = ? AND target_hash = ? AND kind = 'night'"         \
	" AND coalesce(job_hash = ?, ?) AND status != 'untestable'"

#define VALUES_OF_KEY(key)                                                           \
	sql_text((key)->manifest_hash), sql_text((key)->subject->hash),              \
		sql_text(script_name((key)->script)), sql_text((key)->target->name), \
		sql_text((key)->target->hash), sql_text((key)->job_hash),            \
		sql_integer((key)->only_scripts)

gboolean store_find_flakiness(Store *store, const ResultKey *key, gboolean *flaky, GError **error)
{
	const char *sql = "SELECT run" FROM_RESULTS_OF_KEY
			  " GROUP BY run HAVING count(DISTINCT status) > 1 LIMIT 1";
	gint64 night = 0;
	gboolean done = sql_run(store, sql, SQL_VALUES(VALUES_OF_KEY(key)), sql_read_integer,
				&night, error);

	*flaky = night != 0;
	return done;
}

static const char select_results[] =
	"WITH alike AS (SELECT results.id, run,"
	" run > (SELECT coalesce(max(run), 0) FROM nights) AS killed" FROM_RESULTS_OF_KEY
	" AND (host_hash = ? OR killed))"
	" SELECT id, killed FROM alike"
	" WHERE killed OR run = (SELECT max(run) FROM alike) ORDER BY id";

GPtrArray *store_recall_results(Store *store, const ResultKey *key, GError **error)
{
	const SqlValue *values = SQL_VALUES(VALUES_OF_KEY(key), sql_text(key->host_hash));
	g_autoptr(GPtrArray) results = sql_list(store, select_results, values, read_result,
						(GDestroyNotify)stored_result_free, error);

	for (guint i = 0; results && i < results->len; i++) {
		StoredResult *result = results->pdata[i];

		result->outcome = store_load_outcome(store, result->id, error);
		if (!result->outcome)
			return NULL;
	}
	return g_steal_pointer(&results);
}
