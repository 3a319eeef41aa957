#include "store/history.h"

#include "store/sql.h"

static EntryKind column_kind(sqlite3_stmt *row, int column)
{
	if (sql_column_is(row, column, entry_kind_name(ENTRY_BISECTION)))
		return ENTRY_BISECTION;
	return sql_column_is(row, column, entry_kind_name(ENTRY_NIGHT)) ? ENTRY_NIGHT : ENTRY_RUN;
}

/* By when they ended, so that a night comes before the bisections that it made. */
static const char select_entries[] =
	"SELECT * FROM ("
	" SELECT iif(kind = 'night', 'night', 'run') AS kind, id, started, finished, command,"
	"  NULL AS result, verdict FROM runs LEFT JOIN nights ON run = id"
	" UNION ALL SELECT 'bisection', id, started, finished, NULL, result, NULL FROM bisections)"
	" WHERE (?1 IS NULL OR kind = ?1) AND (?2 = 0 OR id = ?2)"
	" ORDER BY coalesce(finished, started) DESC, kind = 'bisection', id DESC LIMIT ?3";

static void read_entry(sqlite3_stmt *row, void *entries)
{
	Entry *entry = g_new0(Entry, 1);

	entry->kind = column_kind(row, 0);
	entry->number = sqlite3_column_int64(row, 1);
	entry->started = sqlite3_column_int64(row, 2);
	entry->finished = sqlite3_column_int64(row, 3);
	entry->command = sql_column_text(row, 4);
	entry->result = sql_column_text(row, 5);
	entry->verdict = sql_column_text(row, 6);
	g_ptr_array_add(entries, entry);
}

static void read_count(sqlite3_stmt *row, void *data)
{
	Entry *entry = data;
	guint count = (guint)sqlite3_column_int(row, 2);

	entry->judgements[judgement_from_name((const char *)sqlite3_column_text(row, 0))] += count;
	for (NightState state = 0; state < NIGHT_STATE_COUNT; state++) {
		if (sql_column_is(row, 1, night_state_name(state)))
			entry->states[state] += count;
	}
}

static gboolean load_cells(Store *store, Entry *entry, GError **error)
{
	const char *counts = "SELECT judgement, state, count(*) FROM cells"
			     " LEFT JOIN night_results USING (run, line, environment)"
			     " WHERE run = ? GROUP BY judgement, state";
	const char *targets = "SELECT group_concat(DISTINCT target) FROM cells"
			      " JOIN cases ON id = subject WHERE run = ?";
	const SqlValue *run = SQL_VALUES(sql_integer(entry->number));

	return sql_run(store, counts, run, read_count, entry, error) &&
	       sql_run(store, targets, run, sql_read_text, (void *)&entry->targets, error);
}

GPtrArray *store_list_entries(Store *store, EntryKind kind, gint64 number, guint limit,
			      GError **error)
{
	const SqlValue *values =
		SQL_VALUES(sql_text(entry_kind_name(kind)), sql_integer(number), sql_limit(limit));
	g_autoptr(GPtrArray) entries = sql_list(store, select_entries, values, read_entry,
						(GDestroyNotify)entry_free, error);

	for (guint i = 0; entries && i < entries->len; i++) {
		Entry *entry = entries->pdata[i];

		if (entry->kind != ENTRY_BISECTION && !load_cells(store, entry, error))
			return NULL;
	}
	return g_steal_pointer(&entries);
}

/* An environment that could not be worked out is no "before" for the next. */
static const char select_sightings[] =
	"SELECT kind, run, started, label, target, judgement, state,"
	" (SELECT signature FROM results WHERE id = iif(shown = 'twin', twin, failing)),"
	" detail, hash != hash_before,"
	" (SELECT content FROM manifests WHERE id = now AND now != earlier),"
	" (SELECT content FROM manifests WHERE id = earlier AND now != earlier)"
	" FROM (SELECT kind, cells.run, cells.line, cells.environment, started, label, target,"
	"  judgement, state, script AS shown, failing, twin, hash, manifest AS now,"
	"  coalesce(night_results.detail, cells.detail) AS detail,"
	"  lag(hash) OVER same AS hash_before, lag(manifest) OVER same AS earlier"
	"  FROM cases JOIN cells ON subject = cases.id JOIN runs ON runs.id = cells.run"
	"  JOIN environments ON environments.run = cells.run AND position = cells.environment"
	"  LEFT JOIN night_results ON night_results.run = cells.run"
	"   AND night_results.line = cells.line AND night_results.environment = cells.environment"
	"  WHERE name = ?"
	"  WINDOW same AS (PARTITION BY label, boundary, manifest IS NULL ORDER BY cells.run))"
	" ORDER BY run DESC, line, environment LIMIT ?";

static void read_sighting(sqlite3_stmt *row, void *sightings)
{
	Sighting *sighting = g_new0(Sighting, 1);

	sighting->kind = column_kind(row, 0);
	sighting->number = sqlite3_column_int64(row, 1);
	sighting->started = sqlite3_column_int64(row, 2);
	sighting->environment = sql_column_text(row, 3);
	sighting->target = sql_column_text(row, 4);
	sighting->judgement = judgement_from_name((const char *)sqlite3_column_text(row, 5));
	sighting->state = sql_column_text(row, 6);
	sighting->signature = sql_column_text(row, 7);
	sighting->detail = sql_column_text(row, 8);
	sighting->case_changed = sqlite3_column_int(row, 9);
	sighting->manifest = sql_column_text(row, 10);
	sighting->manifest_before = sql_column_text(row, 11);
	g_ptr_array_add(sightings, sighting);
}

GPtrArray *store_list_sightings(Store *store, const char *name, guint limit, GError **error)
{
	return sql_list(store, select_sightings, SQL_VALUES(sql_text(name), sql_limit(limit)),
			read_sighting, (GDestroyNotify)sighting_free, error);
}

/* With the columns of select_sightings. */
static const char select_test_sightings[] =
	"SELECT 'night', night.run, started, track, target, CASE"
	"  WHEN state IN ('passing', 'fixed') THEN 'pass' WHEN state = 'untestable' THEN state"
	"  ELSE 'new_failure' END,"
	" state, signature, span.detail, cases.hash != lag(cases.hash) OVER same,"
	" (SELECT content FROM manifests WHERE id = cells.manifest),"
	" lag((SELECT content FROM manifests WHERE id = cells.manifest)) OVER same"
	" FROM tests JOIN test_spans AS span ON test = tests.id"
	" JOIN suite_nights AS night USING (track, suite) JOIN runs ON runs.id = night.run"
	" JOIN environments ON environments.run = night.run AND label = track"
	" JOIN cells ON cells.run = night.run AND environment = position"
	" JOIN cases ON cases.id = subject AND name = suite"
	" WHERE node = ? AND night.run BETWEEN first AND last"
	" WINDOW same AS (PARTITION BY tests.id ORDER BY night.run)"
	" ORDER BY night.run DESC, track LIMIT ?";

GPtrArray *store_list_test_sightings(Store *store, const char *test, guint limit, GError **error)
{
	return sql_list(store, select_test_sightings, SQL_VALUES(sql_text(test), sql_limit(limit)),
			read_sighting, (GDestroyNotify)sighting_free, error);
}

GStrv store_list_case_names(Store *store, GError **error)
{
	const char *sql = "SELECT DISTINCT name FROM cases ORDER BY name";
	GPtrArray *names = sql_list(store, sql, NULL, sql_collect_text, g_free, error);

	if (!names)
		return NULL;
	g_ptr_array_add(names, NULL);
	return (GStrv)g_ptr_array_free(names, FALSE);
}
