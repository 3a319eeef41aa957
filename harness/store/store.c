#include "base/asset.h"
#include "base/error.h"
#include "base/file.h"
#include "base/temp_folder.h"
#include "store/sql.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define DATABASE_NAME "results.db"
#define BUSY_MILLISECONDS 30000
#define RETRY_MILLISECONDS 10
#define COPY_ATTEMPTS 5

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

static void disconnect(Store *store)
{
	g_hash_table_remove_all(store->prepared);
	sqlite3_close(g_steal_pointer(&store->database));
}

static gboolean connect_to(Store *store, const char *path, int flags, GError **error)
{
	disconnect(store);
	if (sqlite3_open_v2(path, &store->database, flags, NULL) != SQLITE_OK)
		return sql_fail(store, error);
	sqlite3_busy_timeout(store->database, BUSY_MILLISECONDS);
	return TRUE;
}

static gboolean open_in_place(Store *store, const char *folder, GError **error)
{
	gint64 version = 0;

	return file_make_folder(folder, error) &&
	       connect_to(store, store->path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error) &&
	       read_version(store, &version, error) && hide_from_git(folder, error) &&
	       configure(store, error) && (!migration_from(version) || migrate(store, error));
}

static gboolean is_protected(const char *path, const char *suffix)
{
	g_autofree char *whole = g_strconcat(path, suffix, NULL);

	return access(whole, W_OK) != 0 && errno != ENOENT;
}

static gboolean is_read_only(const char *folder, const char *path)
{
	return g_file_test(path, G_FILE_TEST_EXISTS) &&
	       (is_protected(folder, "") || is_protected(path, "") || is_protected(path, "-wal") ||
		is_protected(path, "-shm"));
}

/* It is read, not mapped, since its owner may shorten it. The log may be missing. */
static gboolean copy_part(const char *from, const char *to, const char *suffix, GError **error)
{
	g_autofree char *source = g_strconcat(from, suffix, NULL);
	g_autofree char *destination = g_strconcat(to, suffix, NULL);
	g_autofree char *bytes = NULL;
	g_autoptr(GError) failure = NULL;
	gsize size;

	if (g_file_get_contents(source, &bytes, &size, &failure))
		return file_write(destination, bytes, (gssize)size, error);
	if (g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOENT))
		return file_remove_tree(destination, error);
	return error_infrastructure(error, "%s; ask its owner to let you read it",
				    failure->message);
}

static gint64 time_of_change(const char *path)
{
	struct stat status = { 0 };

	stat(path, &status);
	return status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
}

/* SQLite can read a log that was copied as it grew, but only with the database that it is of. */
static gboolean copy_database(const char *path, const char *copy, GError **error)
{
	for (int attempt = 0; attempt < COPY_ATTEMPTS; attempt++) {
		gint64 before = time_of_change(path);

		if (!copy_part(path, copy, "", error) || !copy_part(path, copy, "-wal", error))
			return FALSE;
		if (time_of_change(path) == before)
			return TRUE;
	}
	return error_infrastructure(
		error, "%s keeps changing; try again when the program that writes it has ended",
		path);
}

/*
 * Even to read, SQLite must write beside a database, and we may have to migrate it. So we read a
 * copy, which stays open after its folder is removed.
 */
static gboolean open_copy(Store *store, GError **error)
{
	g_autoptr(TempFolder) folder = temp_folder_new(error);

	if (!folder)
		return FALSE;

	g_autofree char *copy = g_build_filename(folder, DATABASE_NAME, NULL);

	return copy_database(store->path, copy, error) &&
	       connect_to(store, copy, SQLITE_OPEN_READWRITE, error) && migrate(store, error) &&
	       sql_run(store, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL, error) &&
	       connect_to(store, copy, SQLITE_OPEN_READONLY, error);
}

Store *store_open(const char *folder, GError **error)
{
	g_autoptr(Store) store = g_new0(Store, 1);

	store->prepared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalise);
	store->path = g_build_filename(folder, DATABASE_NAME, NULL);

	gboolean opened = is_read_only(folder, store->path) ? open_copy(store, error)
							    : open_in_place(store, folder, error);

	return opened ? g_steal_pointer(&store) : NULL;
}

void store_close(Store *store)
{
	if (!store)
		return;
	disconnect(store);
	g_hash_table_unref(store->prepared);
	g_free(store->path);
	g_free(store);
}
