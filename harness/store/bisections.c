#include "store/bisections.h"

#include "base/error.h"
#include "store/sql.h"

static void stored_bisection_free(StoredBisection *bisection)
{
	g_free(bisection->key);
	g_free(bisection->indexes);
	bisect_request_free(bisection->request);
	g_free(bisection->result);
	g_free(bisection);
}

gint64 store_begin_bisection(Store *store, const char *key, const char *indexes,
			     const BisectRequest *request, GError **error)
{
	const char *sql =
		"INSERT INTO bisections (key, indexes, request, manual, started, arguments)"
		" VALUES (?, ?, ?, ?, ?, '[]')";
	g_autofree char *text = bisect_request_to_text(request);
	const SqlValue *values = SQL_VALUES(sql_text(key), sql_text(indexes), sql_text(text),
					    sql_integer(request->manual), sql_now());

	if (!sql_run(store, sql, values, NULL, NULL, error))
		return 0;
	return sqlite3_last_insert_rowid(store->database);
}

gboolean store_resume_bisection(Store *store, gint64 id, const char *indexes,
				const BisectRequest *request, GError **error)
{
	g_autofree char *text = bisect_request_to_text(request);

	return sql_run(store, "UPDATE bisections SET indexes = ?, request = ? WHERE id = ?",
		       SQL_VALUES(sql_text(indexes), sql_text(text), sql_integer(id)), NULL, NULL,
		       error);
}

gboolean store_finish_bisection(Store *store, gint64 id, const char *result, GError **error)
{
	return sql_run(store, "UPDATE bisections SET result = ?, finished = ? WHERE id = ?",
		       SQL_VALUES(sql_text(result), sql_now(), sql_integer(id)), NULL, NULL, error);
}

/* The row begins with the columns request, arguments and manual. */
static void read_request(sqlite3_stmt *row, void *request)
{
	const char *text = (const char *)sqlite3_column_text(row, 0);
	const char *arguments = (const char *)sqlite3_column_text(row, 1);
	gboolean manual = sqlite3_column_int(row, 2);

	*(BisectRequest **)request = text ? bisect_request_from_text(text, manual)
					  : bisect_request_from_version_1(arguments, manual);
}

BisectRequest *store_load_request(Store *store, gint64 id, GError **error)
{
	const char *sql = "SELECT request, arguments, manual FROM bisections WHERE id = ?";
	g_autoptr(BisectRequest) request = NULL;

	if (!sql_run(store, sql, SQL_VALUES(sql_integer(id)), read_request, (void *)&request,
		     error))
		return NULL;
	if (!request)
		error_refuse(error, "%s has no bisection %" G_GINT64_FORMAT, store->path, id);
	return g_steal_pointer(&request);
}

static void read_bisection(sqlite3_stmt *row, void *bisections)
{
	StoredBisection *bisection = g_new0(StoredBisection, 1);

	read_request(row, (void *)&bisection->request);
	bisection->id = sqlite3_column_int64(row, 3);
	bisection->key = sql_column_text(row, 4);
	bisection->indexes = sql_column_text(row, 5);
	bisection->started = sqlite3_column_int64(row, 6);
	bisection->result = sql_column_text(row, 7);
	g_ptr_array_add(bisections, bisection);
}

GPtrArray *store_list_bisections(Store *store, const char *key, GError **error)
{
	const char *sql = "SELECT request, arguments, manual, id, key, indexes, started, result"
			  " FROM bisections WHERE ?1 IS NULL OR key = ?1 ORDER BY id DESC";

	return sql_list(store, sql, SQL_VALUES(sql_text(key)), read_bisection,
			(GDestroyNotify)stored_bisection_free, error);
}
