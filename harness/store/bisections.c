#include "store/bisections.h"

#include "store/sql.h"

void stored_bisection_free(StoredBisection *bisection)
{
	if (!bisection)
		return;
	g_free(bisection->key);
	g_free(bisection->arguments);
	g_free(bisection->result);
	g_free(bisection);
}

gint64 store_begin_bisection(Store *store, const char *key, const char *arguments, gboolean manual,
			     GError **error)
{
	const char *sql =
		"INSERT INTO bisections (key, arguments, manual, started) VALUES (?, ?, ?, ?)";
	const SqlValue *values =
		SQL_VALUES(sql_text(key), sql_text(arguments), sql_integer(manual), sql_now());

	if (!sql_run(store, sql, values, NULL, NULL, error))
		return 0;
	return sqlite3_last_insert_rowid(store->database);
}

gboolean store_set_arguments(Store *store, gint64 id, const char *arguments, GError **error)
{
	return sql_run(store, "UPDATE bisections SET arguments = ? WHERE id = ?",
		       SQL_VALUES(sql_text(arguments), sql_integer(id)), NULL, NULL, error);
}

gboolean store_finish_bisection(Store *store, gint64 id, const char *result, GError **error)
{
	return sql_run(store, "UPDATE bisections SET result = ?, finished = ? WHERE id = ?",
		       SQL_VALUES(sql_text(result), sql_now(), sql_integer(id)), NULL, NULL, error);
}

static void read_bisection(sqlite3_stmt *row, void *bisections)
{
	StoredBisection *bisection = g_new0(StoredBisection, 1);

	bisection->id = sqlite3_column_int64(row, 0);
	bisection->key = sql_column_text(row, 1);
	bisection->arguments = sql_column_text(row, 2);
	bisection->manual = sqlite3_column_int(row, 3);
	bisection->started = sqlite3_column_int64(row, 4);
	bisection->result = sql_column_text(row, 5);
	g_ptr_array_add(bisections, bisection);
}

GPtrArray *store_list_bisections(Store *store, const char *key, GError **error)
{
	const char *sql = "SELECT id, key, arguments, manual, started, result FROM bisections"
			  " WHERE ?1 IS NULL OR key = ?1 ORDER BY id DESC";
	g_autoptr(GPtrArray) bisections =
		g_ptr_array_new_with_free_func((GDestroyNotify)stored_bisection_free);

	if (!sql_run(store, sql, SQL_VALUES(sql_text(key)), read_bisection, bisections, error))
		return NULL;
	return g_steal_pointer(&bisections);
}
