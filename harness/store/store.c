#include "base/asset.h"
#include "base/error.h"
#include "base/file.h"
#include "store/sql.h"

#define DATABASE_NAME "results.db"
#define BUSY_MILLISECONDS 30000
#define RETRY_MILLISECONDS 10

/* The SQL that takes the schema from `version` to the next, or NULL at the newest and beyond. */
static const Asset *migration_from(gint64 version)
{
	g_autofree char *name =
		g_strdup_printf("store/migrations/%03" G_GINT64_FORMAT ".sql", version + 1);

	return asset_find(name);
}

/* Fails if it is one that we do not know. */
static gboolean read_version(Store *store, gint64 *version, GError **error)
{
	if (!sql_run(store, "PRAGMA user_version", NULL, sql_read_integer, version, error))
		return FALSE;
	if (*version == 0 || migration_from(*version - 1))
		return TRUE;

	return error_refuse(error,
			    "%s was written by a newer lastgood (schema %" G_GINT64_FORMAT
			    "); upgrade lastgood, or move the file away",
			    store->path, *version);
}

static gboolean apply_migrations(Store *store, GError **error)
{
	gint64 version = 0;

	/* Read again under the lock: another process may have come first. */
	if (!read_version(store, &version, error))
		return FALSE;
	for (const Asset *migration; (migration = migration_from(version)); version++) {
		if (sqlite3_exec(store->database, migration->data, NULL, NULL, NULL) != SQLITE_OK)
			return sql_fail(store, error);
	}

	/* A pragma takes no bound value. */
	g_autofree char *pragma =
		g_strdup_printf("PRAGMA user_version = %" G_GINT64_FORMAT, version);
	return sql_run(store, pragma, NULL, NULL, NULL, error);
}

static gboolean migrate(Store *store, GError **error)
{
	Transaction transaction = transaction_begin(store);

	if (!transaction.error)
		apply_migrations(store, &transaction.error);
	return transaction_commit(&transaction, error);
}

static gboolean configure(Store *store, GError **error)
{
	const char *settings = "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON";

	/* The busy timeout does not cover two processes that both switch a new file to WAL. */
	for (int waited = 0; waited < BUSY_MILLISECONDS; waited += RETRY_MILLISECONDS) {
		int code = sqlite3_exec(store->database, settings, NULL, NULL, NULL);

		if (code == SQLITE_OK)
			return TRUE;
		if (code != SQLITE_BUSY)
			break;
		sqlite3_sleep(RETRY_MILLISECONDS);
	}
	return sql_fail(store, error);
}

static gboolean hide_from_git(const char *folder, GError **error)
{
	g_autofree char *path = g_build_filename(folder, ".gitignore", NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS) || file_write(path, "*\n", -1, error);
}

static void finalise(void *statement)
{
	sqlite3_finalize(statement);
}

Store *store_open(const char *folder, GError **error)
{
	g_autoptr(Store) store = g_new0(Store, 1);
	gint64 version = 0;

	store->prepared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalise);
	if (!file_make_folder(folder, error))
		return NULL;
	store->path = g_build_filename(folder, DATABASE_NAME, NULL);
	if (sqlite3_open(store->path, &store->database) != SQLITE_OK) {
		sql_fail(store, error);
		return NULL;
	}
	sqlite3_busy_timeout(store->database, BUSY_MILLISECONDS);

	if (!read_version(store, &version, error) || !hide_from_git(folder, error) ||
	    !configure(store, error))
		return NULL;
	if (migration_from(version) && !migrate(store, error))
		return NULL;
	return g_steal_pointer(&store);
}

void store_close(Store *store)
{
	if (!store)
		return;
	g_hash_table_unref(store->prepared);
	sqlite3_close(store->database);
	g_free(store->path);
	g_free(store);
}
