/* How the files of store/ talk to SQLite. Values are always bound, never part of the SQL. */
#pragma once

#include "base/json.h"
#include "store/store.h"

#include <sqlite3.h>

struct Store {
	sqlite3 *database;
	char *path;
	GHashTable *prepared; /* the statements that are not running, by their SQL */
};

typedef struct {
	int type; /* SQLITE_TEXT, SQLITE_INTEGER, SQLITE_FLOAT or SQLITE_NULL; 0 ends a list */
	const char *text;
	gint64 integer;
	double real;
} SqlValue;

#define SQL_VALUES(...) ((const SqlValue[]){ __VA_ARGS__, { 0 } })

SqlValue sql_text(const char *text); /* NULL stays NULL */
SqlValue sql_integer(gint64 integer);
SqlValue sql_real(double real);
SqlValue sql_reference(gint64 id); /* 0 becomes NULL */
SqlValue sql_limit(guint limit);   /* for LIMIT, where 0 is none */
SqlValue sql_now(void);            /* with its fraction, which keeps quick commands in order */

/* A copy that the caller owns, or NULL. */
char *sql_column_text(sqlite3_stmt *row, int column);
json_t *sql_column_json(sqlite3_stmt *row, int column);
gboolean sql_column_is(sqlite3_stmt *row, int column, const char *text);

typedef void (*SqlRowFunc)(sqlite3_stmt *row, void *data);

/* Runs one statement. `values` and `on_row` may be NULL. */
gboolean sql_run(Store *store, const char *sql, const SqlValue *values, SqlRowFunc on_row,
		 void *data, GError **error);

/* Runs a query, whose rows `add_row` adds to a new array. The caller owns the array. */
GPtrArray *sql_list(Store *store, const char *sql, const SqlValue *values, SqlRowFunc add_row,
		    GDestroyNotify free_element, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Each is an SqlRowFunc that puts the first column into a gint64, a char *, or a GPtrArray. */
void sql_read_integer(sqlite3_stmt *row, void *integer);
void sql_read_text(sqlite3_stmt *row, void *text);
void sql_collect_text(sqlite3_stmt *row, void *texts);

/* Describes the last failure of the database, and returns FALSE. */
gboolean sql_fail(const Store *store, GError **error);

/* Writes all or nothing. After a failure the other steps are skipped, and the commit reports it. */
typedef struct {
	Store *store;
	GError *error;
} Transaction;

Transaction transaction_begin(Store *store);
/* Gives the integer that the statement selects or returns, or 0. */
gint64 transaction_run(Transaction *transaction, const char *sql, const SqlValue *values);
/* Gives its id in `texts`, or 0 for NULL. */
gint64 transaction_put_text(Transaction *transaction, const char *content);
gboolean transaction_commit(Transaction *transaction, GError **error);
