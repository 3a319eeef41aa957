#include "store/night_history.h"

#include "formats/records/outcome_json.h"
#include "store/grid.h"
#include "store/sql.h"

void night_sighting_clear(NightSighting *sighting)
{
	g_clear_pointer(&sighting->manifest, g_free);
	g_clear_pointer(&sighting->case_hash, g_free);
}

void script_history_clear(ScriptHistory *history)
{
	night_sighting_clear(&history->judged);
	g_clear_pointer(&history->failure, outcome_unref);
	night_sighting_clear(&history->passed);
	night_sighting_clear(&history->broke);
}

static void read_sighting(sqlite3_stmt *row, void *data)
{
	NightSighting *sighting = data;

	sighting->night = sqlite3_column_int64(row, 0);
	sighting->started = sqlite3_column_int64(row, 1);
	sighting->manifest = sql_column_text(row, 2);
	sighting->failure = sqlite3_column_int64(row, 3);
	sighting->explained = sqlite3_column_int(row, 4);
	sighting->case_hash = sql_column_text(row, 5);
}

gboolean store_find_resolution(Store *store, const char *track, gint64 latest, NightSighting *last,
			       GError **error)
{
	const char *sql = "SELECT run, started, content, NULL, 0, NULL FROM night_tracks"
			  " JOIN environments USING (run, position) JOIN runs ON runs.id = run"
			  " JOIN manifests ON manifests.id = manifest"
			  " WHERE label = ? AND run <= ? ORDER BY run DESC LIMIT 1";

	return sql_run(store, sql, SQL_VALUES(sql_text(track), sql_integer(latest)), read_sighting,
		       last, error);
}

#define SELECT_SIGHTING(condition)                                                      \
	"SELECT cells.run, runs.started,"                                               \
	" (SELECT content FROM manifests WHERE id = cells.manifest),"                   \
	" iif(status = 'fail', results.id, NULL), causes != '[]', case_hash FROM cells" \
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
	if (!history->judged.failure)
		return TRUE;
	history->failure = store_load_outcome(store, history->judged.failure, error);
	return history->failure &&
	       sql_run(store, broke, values, read_sighting, &history->broke, error);
}

static void test_history_free(TestHistory *history)
{
	g_free(history->id);
	g_free(history);
}

/* The spans of a test come together, the oldest first. */
static void read_span(sqlite3_stmt *row, void *data)
{
	GPtrArray *histories = data;
	TestHistory *history = histories->len > 0 ? histories->pdata[histories->len - 1] : NULL;
	NightState state = night_state_from_name((const char *)sqlite3_column_text(row, 1));
	gint64 night = sqlite3_column_int64(row, 2);
	gboolean passed = state == NIGHT_PASSING || state == NIGHT_FIXED;

	if (!history || !sql_column_is(row, 0, history->id)) {
		history = g_new0(TestHistory, 1);
		history->id = sql_column_text(row, 0);
		g_ptr_array_add(histories, history);
	}
	history->is_listed = sqlite3_column_int(row, 5);
	history->is_passing = history->is_listed && passed;
	if (passed)
		history->passed = night;
	if (state == NIGHT_NEW)
		history->broke = night;
	if (passed || state == NIGHT_NEW || state == NIGHT_STILL_FAILING) {
		history->judged = night;
		history->since = sqlite3_column_int64(row, 3);
		history->failure = sqlite3_column_int64(row, 4);
	}
}

GPtrArray *store_find_test_histories(Store *store, const char *track, const char *suite,
				     GError **error)
{
	const char *sql =
		"SELECT node, state, last, since, failure,"
		" last = (SELECT max(run) FROM suite_nights WHERE track = ?1 AND suite = ?2)"
		" FROM tests JOIN test_spans ON test = id WHERE track = ?1 AND suite = ?2"
		" ORDER BY node, first";

	return sql_list(store, sql, SQL_VALUES(sql_text(track), sql_text(suite)), read_span,
			(GDestroyNotify)test_history_free, error);
}

Outcome *store_load_test_failure(Store *store, gint64 failure, GError **error)
{
	g_autofree char *text = NULL;

	if (!sql_run(store, "SELECT content FROM texts WHERE id = ?",
		     SQL_VALUES(sql_integer(failure)), sql_read_text, (void *)&text, error))
		return NULL;

	g_autoptr(json_t) json = text ? json_loads(text, 0, NULL) : NULL;
	Outcome *outcome = outcome_from_json(json, error);

	if (!outcome)
		g_prefix_error(error, "%s: ", store->path);
	return outcome;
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
