#include "store/nights.h"

#include "base/error.h"
#include "base/json.h"
#include "store/grid.h"
#include "store/tests.h"

/* The keys of one side of a stored change. Without its source, a pin would lead to the index. */
typedef struct {
	const char *version, *source, *origin;
} SideKeys;

static const SideKeys from_keys = { "from", "from_source", "from_origin" };
static const SideKeys to_keys = { "to", "to_source", "to_origin" };

static void put_side(json_t *entry, SideKeys keys, const Package *package)
{
	json_object_set_new(entry, keys.version, json_text(package ? package->version : NULL));
	if (!package || !package->source)
		return;
	json_object_set_new(entry, keys.source, json_text(package->source));
	json_object_set_new(entry, keys.origin, json_text(origin_name(package->origin)));
}

static Package *read_side(const json_t *entry, SideKeys keys)
{
	const char *kind_text = json_get_text(entry, "kind");
	const char *name = json_get_text(entry, "name");
	const char *version = json_get_text(entry, keys.version);
	const char *origin = json_get_text(entry, keys.origin);
	PackageKind kind;

	if (!kind_text || !kind_from_name(kind_text, &kind) || !name || !version)
		return NULL;

	Package *package = package_new(kind, name, version);

	package->source = g_strdup(json_get_text(entry, keys.source));
	if (origin)
		origin_from_name(origin, &package->origin);
	return package;
}

static char *changes_to_text(const GPtrArray *changes)
{
	g_autoptr(json_t) array = json_array();

	for (guint i = 0; i < changes->len; i++) {
		const Change *change = changes->pdata[i];
		const Package *subject = change_subject(change);
		json_t *entry = json_pack("{s:s, s:o}", "kind", kind_name(subject->kind), "name",
					  json_text(subject->name));

		put_side(entry, from_keys, change->from);
		put_side(entry, to_keys, change->to);
		json_array_append_new(array, entry);
	}
	return json_to_text(array, JSON_COMPACT);
}

static void column_changes(sqlite3_stmt *row, int column, GPtrArray *changes)
{
	g_autoptr(json_t) array = sql_column_json(row, column);

	for (size_t i = 0; i < json_array_size(array); i++) {
		g_autoptr(Package) from = read_side(json_array_get(array, i), from_keys);
		g_autoptr(Package) to = read_side(json_array_get(array, i), to_keys);

		if (from || to)
			g_ptr_array_add(changes, change_new(from, to));
	}
}

static const char select_tracks[] =
	"SELECT label, description, path, (SELECT hash FROM manifests WHERE id = manifest), first,"
	" changes, commit_id, problem, outage, history_lost"
	" FROM night_tracks JOIN environments USING (run, position)"
	" WHERE run = ? ORDER BY position";

static void read_track(sqlite3_stmt *row, void *night)
{
	NightTrack *track = night_add_track(night);

	track->name = sql_column_text(row, 0);
	track->description = sql_column_text(row, 1);
	track->manifest_path = sql_column_text(row, 2);
	track->manifest_hash = sql_column_text(row, 3);
	track->first = sqlite3_column_int(row, 4);
	column_changes(row, 5, track->changes);
	track->commit = sql_column_text(row, 6);
	track->problem = sql_column_text(row, 7);
	track->outage = sqlite3_column_int(row, 8);
	track->history_lost = sqlite3_column_int(row, 9);
}

#define FROM_TESTS_OF_NIGHT                                                                     \
	" FROM suite_nights JOIN tests USING (track, suite) JOIN test_spans ON test = tests.id" \
	" WHERE run = ?1 AND ?1 BETWEEN first AND last"

static const char select_causes[] =
	"WITH told AS (SELECT causes, bisection FROM night_results WHERE run = ?1"
	"  UNION SELECT causes, bisection" FROM_TESTS_OF_NIGHT "),"
	" found AS (SELECT value AS cause, max(json_extract(result, '$.narrowed')) AS narrowed,"
	"  max(json_extract(result, '$.pins_verified')) AS seen"
	"  FROM told JOIN bisections ON bisections.id = bisection, json_each(causes)"
	"  GROUP BY value)"
	" SELECT culprits, coupled, pins, pins_verified, narrowed, pins_verified OR seen"
	" FROM night_causes LEFT JOIN found ON cause = position WHERE run = ?1 ORDER BY position";

static void read_cause(sqlite3_stmt *row, void *night)
{
	NightCause *cause = night_add_cause(night);

	column_changes(row, 0, cause->culprits);
	column_changes(row, 1, cause->coupled);
	column_changes(row, 2, cause->pins);
	cause->pins_verified = sqlite3_column_int(row, 3);
	cause->narrowed = sqlite3_column_int(row, 4);
	cause->pins_seen = sqlite3_column_int(row, 5);
}

typedef struct {
	Night *night;
	const Grid *grid;
	const NightResult *suite; /* whose tests are being read */
} ResultReader;

/* A Grid leaves out the lines that have no cell. */
static const char select_results[] =
	"SELECT " FINDING_COLUMNS ", dense_rank() OVER (ORDER BY line) - 1, environment,"
	" reused, script, path, tests_run, is_summary"
	" FROM night_results WHERE run = ? ORDER BY environment, line";

static const char select_tests[] =
	"SELECT " FINDING_COLUMNS ", node, seconds, signature, message" FROM_TESTS_OF_NIGHT
	" AND track = ?2 AND suite = ?3 ORDER BY node";

static void copy_from_grid(NightResult *result, const GridLine *line, guint column)
{
	const Cell *cell = line->cells->pdata[column];

	result->name = g_strdup(line->name);
	result->target = g_strdup(line->target);
	result->target_title = g_strdup(line->target_title);
	if (cell && cell->outcomes[result->script])
		result->outcome = outcome_ref(cell->outcomes[result->script]);
}

static void column_causes(sqlite3_stmt *row, int column, const Night *night, GPtrArray *causes)
{
	g_autoptr(json_t) positions = sql_column_json(row, column);

	for (size_t i = 0; i < json_array_size(positions); i++) {
		json_int_t position = json_integer_value(json_array_get(positions, i));

		if (position >= 0 && position < night->causes->len)
			g_ptr_array_add(causes, night->causes->pdata[position]);
	}
}

static NightResult *read_finding(sqlite3_stmt *row, Night *night)
{
	NightResult *result = night_add_result(night);

	result->state = night_state_from_name((const char *)sqlite3_column_text(row, 0));
	result->regression = sqlite3_column_int(row, 1);
	result->known = sqlite3_column_int(row, 2);
	result->detail = sql_column_text(row, 3);
	result->since = sqlite3_column_int64(row, 4);
	column_causes(row, 5, night, result->causes);
	result->bisection = sqlite3_column_int64(row, 6);
	result->unexplained = sql_column_text(row, 7);
	result->pending = sqlite3_column_int(row, 8);
	return result;
}

static void read_result(sqlite3_stmt *row, void *data)
{
	const ResultReader *reader = data;
	Night *night = reader->night;
	guint line = (guint)sqlite3_column_int(row, 9);
	guint column = (guint)sqlite3_column_int(row, 10);

	if (line >= reader->grid->lines->len || column >= night->tracks->len)
		return;

	NightResult *result = read_finding(row, night);

	result->line = line;
	result->track = night->tracks->pdata[column];
	result->reused = sqlite3_column_int(row, 11);
	result->script =
		sql_column_is(row, 12, script_name(SCRIPT_TWIN)) ? SCRIPT_TWIN : SCRIPT_FAILING;
	result->path = sql_column_text(row, 13);
	result->is_suite = sqlite3_column_type(row, 14) != SQLITE_NULL;
	result->tests_run = (guint)sqlite3_column_int(row, 14);
	copy_from_grid(result, reader->grid->lines->pdata[line], column);
	if (sqlite3_column_int(row, 15))
		night_set_aside(night, result);
}

static void read_test(sqlite3_stmt *row, void *data)
{
	const ResultReader *reader = data;
	const NightResult *suite = reader->suite;
	NightResult *result = read_finding(row, reader->night);

	result->name = g_strdup(suite->name);
	result->target = g_strdup(suite->target);
	result->target_title = g_strdup(suite->target_title);
	result->track = suite->track;
	result->line = suite->line;
	result->test = sql_column_text(row, 9);
	result->seconds = sqlite3_column_double(row, 10);

	const char *end = strstr(result->test, "::");

	result->path =
		end ? g_strndup(result->test, (gsize)(end - result->test)) : g_strdup(result->test);
	if (sqlite3_column_type(row, 11) == SQLITE_NULL)
		return;
	result->outcome = outcome_new(STATUS_FAIL);
	result->outcome->signature = sql_column_text(row, 11);
	result->outcome->reason = sql_column_text(row, 12);
}

static gboolean load_tests(Store *store, gint64 id, ResultReader *reader, GError **error)
{
	g_autoptr(GPtrArray) cases = g_ptr_array_new();

	g_ptr_array_extend(cases, reader->night->results, NULL, NULL);
	g_ptr_array_extend(cases, reader->night->summaries, NULL, NULL);
	for (guint i = 0; i < cases->len; i++) {
		const NightResult *suite = cases->pdata[i];
		const SqlValue *values = SQL_VALUES(sql_integer(id), sql_text(suite->track->name),
						    sql_text(suite->name));

		reader->suite = suite;
		if (suite->is_suite &&
		    !sql_run(store, select_tests, values, read_test, reader, error))
			return FALSE;
	}
	return TRUE;
}

static void read_end(sqlite3_stmt *row, void *night)
{
	((Night *)night)->finished = sqlite3_column_double(row, 0);
}

Night *store_load_night(Store *store, gint64 id, GError **error)
{
	const char *select_end = "SELECT finished FROM nights JOIN runs ON id = run WHERE id = ?";
	const SqlValue *run = SQL_VALUES(sql_integer(id));
	g_autoptr(Night) night = night_new();

	if (!sql_run(store, select_end, run, read_end, night, error))
		return NULL;
	if (night->finished == 0) {
		error_refuse(error, "%s has no finished night %" G_GINT64_FORMAT, store->path, id);
		return NULL;
	}

	g_autoptr(Grid) grid = store_load_grid(store, id, error);
	ResultReader reader = { .night = night, .grid = grid };

	if (!grid || !sql_run(store, select_tracks, run, read_track, night, error) ||
	    !sql_run(store, select_causes, run, read_cause, night, error) ||
	    !sql_run(store, select_results, run, read_result, &reader, error) ||
	    !load_tests(store, id, &reader, error))
		return NULL;
	night->id = id;
	night->command = g_strdup(grid->command);
	night->started = grid->started;
	return g_steal_pointer(&night);
}

static void put_track(Transaction *transaction, const Night *night, guint position)
{
	const char *sql = "INSERT INTO night_tracks (run, position, description, path, manifest,"
			  " first, changes, commit_id, problem, outage, history_lost)"
			  " VALUES (?, ?, ?, ?,"
			  " (SELECT id FROM manifests WHERE hash = ?), ?, ?, ?, ?, ?, ?)";
	const NightTrack *track = night->tracks->pdata[position];
	g_autofree char *changes = changes_to_text(track->changes);
	const SqlValue *values =
		SQL_VALUES(sql_integer(night->id), sql_integer(position),
			   sql_text(track->description), sql_text(track->manifest_path),
			   sql_text(track->manifest_hash), sql_integer(track->first),
			   sql_text(changes), sql_text(track->commit), sql_text(track->problem),
			   sql_integer(track->outage), sql_integer(track->history_lost));

	transaction_run(transaction, sql, values);
}

static void put_cause(Transaction *transaction, const Night *night, guint position)
{
	const char *sql = "INSERT INTO night_causes (run, position, culprits, coupled, pins,"
			  " pins_verified) VALUES (?, ?, ?, ?, ?, ?)";
	const NightCause *cause = night->causes->pdata[position];
	g_autofree char *culprits = changes_to_text(cause->culprits);
	g_autofree char *coupled = changes_to_text(cause->coupled);
	g_autofree char *pins = changes_to_text(cause->pins);
	const SqlValue *values =
		SQL_VALUES(sql_integer(night->id), sql_integer(position), sql_text(culprits),
			   sql_text(coupled), sql_text(pins), sql_integer(cause->pins_verified));

	transaction_run(transaction, sql, values);
}

static guint position_of(GPtrArray *array, const void *element)
{
	guint position = 0;

	g_ptr_array_find(array, element, &position);
	return position;
}

static char *causes_to_text(const Night *night, const NightResult *result)
{
	g_autoptr(json_t) positions = json_array();

	for (guint i = 0; i < result->causes->len; i++) {
		guint position = position_of(night->causes, result->causes->pdata[i]);

		json_array_append_new(positions, json_integer(position));
	}
	return json_to_text(positions, JSON_COMPACT);
}

static void put_result(Transaction *transaction, const Night *night, const NightResult *result,
		       gboolean is_summary)
{
	const char *sql = "INSERT INTO night_results (run, line, environment, state, regression,"
			  " known, reused, script, path, detail, since, causes, bisection,"
			  " unexplained, pending, tests_run, is_summary)"
			  " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
	g_autofree char *causes = causes_to_text(night, result);
	const SqlValue *values = SQL_VALUES(
		sql_integer(night->id), sql_integer(result->line),
		sql_integer(position_of(night->tracks, result->track)),
		sql_text(night_state_name(result->state)), sql_integer(result->regression),
		sql_integer(result->known), sql_integer(result->reused),
		sql_text(script_name(result->script)), sql_text(result->path),
		sql_text(result->detail), sql_integer(result->since), sql_text(causes),
		sql_reference(result->bisection), sql_text(result->unexplained),
		sql_integer(result->pending),
		result->is_suite ? sql_integer(result->tests_run) : sql_text(NULL),
		sql_reference(is_summary));

	if (result->test)
		store_put_test(transaction, night->id, result, causes);
	else
		transaction_run(transaction, sql, values);
}

gboolean store_put_night(Store *store, const Night *night, GError **error)
{
	Transaction transaction = transaction_begin(store);
	const char *verdict = night_verdict_name(night_verdict(night));

	transaction_run(&transaction, "INSERT INTO nights (run, verdict) VALUES (?, ?)",
			SQL_VALUES(sql_integer(night->id), sql_text(verdict)));
	for (guint i = 0; i < night->tracks->len; i++)
		put_track(&transaction, night, i);
	for (guint i = 0; i < night->causes->len; i++)
		put_cause(&transaction, night, i);
	for (guint i = 0; i < night->results->len; i++)
		put_result(&transaction, night, night->results->pdata[i], FALSE);
	for (guint i = 0; i < night->summaries->len; i++)
		put_result(&transaction, night, night->summaries->pdata[i], TRUE);
	transaction_run(&transaction, "UPDATE runs SET finished = ? WHERE id = ?",
			SQL_VALUES(sql_real(night->finished), sql_integer(night->id)));
	return transaction_commit(&transaction, error);
}
