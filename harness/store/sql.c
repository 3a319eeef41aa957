#include "store/sql.h"

#include "base/error.h"

SqlValue sql_text(const char *text)
{
	return (SqlValue){ .type = text ? SQLITE_TEXT : SQLITE_NULL, .text = text };
}

SqlValue sql_integer(gint64 integer)
{
	return (SqlValue){ .type = SQLITE_INTEGER, .integer = integer };
}

SqlValue sql_real(double real)
{
	return (SqlValue){ .type = SQLITE_FLOAT, .real = real };
}

SqlValue sql_reference(gint64 id)
{
	return (SqlValue){ .type = id ? SQLITE_INTEGER : SQLITE_NULL, .integer = id };
}

SqlValue sql_limit(guint limit)
{
	return sql_integer(limit ? (gint64)limit : -1);
}

SqlValue sql_now(void)
{
	return sql_real((double)g_get_real_time() / G_USEC_PER_SEC);
}

char *sql_column_text(sqlite3_stmt *row, int column)
{
	return g_strdup((const char *)sqlite3_column_text(row, column));
}

json_t *sql_column_json(sqlite3_stmt *row, int column)
{
	const char *text = (const char *)sqlite3_column_text(row, column);

	return text ? json_loads(text, 0, NULL) : NULL;
}

gboolean sql_column_is(sqlite3_stmt *row, int column, const char *text)
{
	return g_strcmp0((const char *)sqlite3_column_text(row, column), text) == 0;
}

void sql_read_integer(sqlite3_stmt *row, void *integer)
{
	*(gint64 *)integer = sqlite3_column_int64(row, 0);
}

void sql_read_text(sqlite3_stmt *row, void *text)
{
	*(char **)text = sql_column_text(row, 0);
}

void sql_collect_text(sqlite3_stmt *row, void *texts)
{
	g_ptr_array_add(texts, sql_column_text(row, 0));
}

static const char *remedy_for(int code)
{
	switch (code) {
	case SQLITE_CORRUPT:
	case SQLITE_NOTADB:
		return "move the file away to start afresh";
	case SQLITE_BUSY:
		return "try again when the program that holds it has ended";
	case SQLITE_READONLY:
		return "this command records what it does, so run it in a copy of the project that "
		       "you can write to";
	default:
		return "check that the folder is writable and the disk not full";
	}
}

gboolean sql_fail(const Store *store, GError **error)
{
	return error_infrastructure(error, "%s: %s; %s", store->path,
				    sqlite3_errmsg(store->database),
				    remedy_for(sqlite3_errcode(store->database)));
}

static int bind_value(sqlite3_stmt *statement, int position, const SqlValue *value)
{
	switch (value->type) {
	case SQLITE_TEXT:
		return sqlite3_bind_text(statement, position, value->text, -1, SQLITE_STATIC);
	case SQLITE_INTEGER:
		return sqlite3_bind_int64(statement, position, value->integer);
	case SQLITE_FLOAT:
		return sqlite3_bind_double(statement, position, value->real);
	default:
		return sqlite3_bind_null(statement, position);
	}
}

static gboolean execute(Store *store, sqlite3_stmt *statement, const SqlValue *values,
			SqlRowFunc on_row, void *data, GError **error)
{
	int bound = 0;
	int code;

	for (; values && values[bound].type; bound++) {
		if (bind_value(statement, bound + 1, &values[bound]) != SQLITE_OK)
			return sql_fail(store, error);
	}
	g_assert(bound == sqlite3_bind_parameter_count(statement));

	while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
		if (on_row)
			on_row(statement, data);
	}
	return code == SQLITE_DONE || sql_fail(store, error);
}

gboolean sql_run(Store *store, const char *sql, const SqlValue *values, SqlRowFunc on_row,
		 void *data, GError **error)
{
	g_autofree void *key = NULL;
	sqlite3_stmt *statement = NULL;

	/* Taken out, since `on_row` may run the same SQL. */
	if (!g_hash_table_steal_extended(store->prepared, sql, &key, (void **)&statement) &&
	    sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL) != SQLITE_OK)
		return sql_fail(store, error);

	gboolean done = execute(store, statement, values, on_row, data, error);

	sqlite3_reset(statement);
	sqlite3_clear_bindings(statement);
	g_hash_table_replace(store->prepared, g_strdup(sql), statement);
	return done;
}

GPtrArray *sql_list(Store *store, const char *sql, const SqlValue *values, SqlRowFunc add_row,
		    GDestroyNotify free_element, GError **error)
{
	g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(free_element);

	return sql_run(store, sql, values, add_row, list, error) ? g_steal_pointer(&list) : NULL;
}

Transaction transaction_begin(Store *store)
{
	Transaction transaction = { .store = store };

	/* A lock taken later, between a read and a write, could not wait for another writer. */
	transaction_run(&transaction, "BEGIN IMMEDIATE", NULL);
	return transaction;
}

gint64 transaction_run(Transaction *transaction, const char *sql, const SqlValue *values)
{
	gint64 integer = 0;

	if (!transaction->error)
		sql_run(transaction->store, sql, values, sql_read_integer, &integer,
			&transaction->error);
	return integer;
}

gboolean transaction_commit(Transaction *transaction, GError **error)
{
	transaction_run(transaction, "COMMIT", NULL);
	if (!transaction->error)
		return TRUE;

	sql_run(transaction->store, "ROLLBACK", NULL, NULL, NULL, NULL);
	g_propagate_error(error, g_steal_pointer(&transaction->error));
	return FALSE;
}

gint64 transaction_put_text(Transaction *transaction, const char *content)
{
	if (!content)
		return 0;

	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, content, -1);

	transaction_run(transaction, "INSERT OR IGNORE INTO texts (hash, content) VALUES (?, ?)",
			SQL_VALUES(sql_text(hash), sql_text(content)));
	return transaction_run(transaction, "SELECT id FROM texts WHERE hash = ?",
			       SQL_VALUES(sql_text(hash)));
}
