#include "store/export.h"

#include "base/asset.h"
#include "base/json.h"
#include "store/sql.h"

static const char *sql_of(const char *query)
{
	g_autofree char *name = g_strconcat("store/export/", query, ".sql", NULL);

	return asset_find(name)->data;
}

static gboolean run_script(Store *store, const char *sql, GError **error)
{
	return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK ||
	       sql_fail(store, error);
}

gboolean store_begin_export(Store *store, ExportLimits limits, GError **error)
{
	const char *sql = "CREATE TEMP TABLE limits AS SELECT ? AS runs, ? AS log_bytes";
	const SqlValue *values = SQL_VALUES(sql_limit(limits.runs), sql_integer(limits.log_bytes));

	if (run_script(store, "BEGIN", error) && sql_run(store, sql, values, NULL, NULL, error) &&
	    run_script(store, sql_of("begin"), error))
		return TRUE;
	store_end_export(store);
	return FALSE;
}

void store_end_export(Store *store)
{
	run_script(store, "ROLLBACK", NULL);
}

static void append_text(GString *out, const char *text)
{
	g_autoptr(json_t) json = json_text(text);
	g_autofree char *quoted = json_to_text(json, JSON_ENCODE_ANY);

	g_string_append(out, quoted);
}

static void append_value(GString *out, sqlite3_stmt *row, int column)
{
	int type = sqlite3_column_type(row, column);
	const char *text = (const char *)sqlite3_column_text(row, column);

	if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
		g_string_append(out, text);
	else
		append_text(out, text);
}

typedef struct {
	GString *out;
	gboolean has_rows;
} TableWriter;

static void append_columns(GString *out, sqlite3_stmt *row)
{
	for (int i = 0; i < sqlite3_column_count(row); i++) {
		g_string_append(out, i > 0 ? "," : "");
		append_text(out, sqlite3_column_name(row, i));
	}
}

static void append_row(sqlite3_stmt *row, void *data)
{
	TableWriter *writer = data;
	int count = sqlite3_column_count(row);

	if (!writer->has_rows)
		append_columns(writer->out, row);
	g_string_append(writer->out, writer->has_rows ? ",[" : "],\"rows\":[[");
	writer->has_rows = TRUE;

	while (count > 0 && sqlite3_column_type(row, count - 1) == SQLITE_NULL)
		count--;
	for (int i = 0; i < count; i++) {
		if (i > 0)
			g_string_append_c(writer->out, ',');
		append_value(writer->out, row, i);
	}
	g_string_append_c(writer->out, ']');
}

char *store_export_tables(Store *store, const char *const *queries, gint64 key, GError **error)
{
	const SqlValue *values = key ? SQL_VALUES(sql_integer(key)) : NULL;
	g_autoptr(GString) out = g_string_new(NULL);

	for (size_t i = 0; queries[i]; i++) {
		TableWriter writer = { .out = out };

		g_string_append_printf(out, "%s\"%s\":{\"columns\":[", i > 0 ? "," : "",
				       queries[i]);
		if (!sql_run(store, sql_of(queries[i]), values, append_row, &writer, error))
			return NULL;
		g_string_append(out, writer.has_rows ? "]}" : "],\"rows\":[]}");
	}
	return g_string_free(g_steal_pointer(&out), FALSE);
}

static void read_key(sqlite3_stmt *row, void *keys)
{
	gint64 key = sqlite3_column_int64(row, 0);

	g_array_append_val(keys, key);
}

GArray *store_export_keys(Store *store, const char *query, GError **error)
{
	g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(gint64));

	if (!sql_run(store, sql_of(query), NULL, read_key, keys, error))
		return NULL;
	return g_steal_pointer(&keys);
}

gboolean store_export_manifest(Store *store, gint64 id, char **text, GError **error)
{
	*text = NULL;
	return sql_run(store, "SELECT content FROM manifests WHERE id = ?",
		       SQL_VALUES(sql_integer(id)), sql_read_text, (void *)text, error);
}
