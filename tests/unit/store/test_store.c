#include "base/error.h"
#include "base/file.h"
#include "scratch_store.h"
#include "store/bisections.h"
#include "store/history.h"
#include "store/journal.h"
#include "store/runs.h"

#include <glib/gstdio.h>

#define HOSTILE "'); DROP TABLE bisections; -- \xff"
#define WRITERS 8

static const BisectRequest plain = { 0 };

static void test_new(ScratchStore *scratch, G_GNUC_UNUSED const void *data)
{
	g_autofree char *path = g_build_filename(scratch->folder, ".gitignore", NULL);
	g_autofree char *ignored = file_read_text(path, NULL);

	g_assert_cmpstr(ignored, ==, "*\n");
	g_assert_cmpint(scratch_store_query(scratch, "PRAGMA user_version"), >=, 1);
	g_assert_true(scratch_store_query(scratch,
					  "SELECT journal_mode = 'wal' FROM pragma_journal_mode"));
}

static void assert_refused_untouched(const ScratchStore *scratch, int code, const char *words)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *before = NULL;
	g_autofree char *after = NULL;
	gsize sizes[2];

	g_assert_true(g_file_get_contents(scratch->database, &before, &sizes[0], NULL));
	g_assert_null(store_open(scratch->folder, &error));
	g_assert_error(error, LASTGOOD_ERROR, code);
	g_assert_nonnull(strstr(error->message, scratch->database));
	g_assert_nonnull(strstr(error->message, words));
	g_assert_true(g_file_get_contents(scratch->database, &after, &sizes[1], NULL));
	g_assert_cmpmem(before, sizes[0], after, sizes[1]);
}

static void test_newer(ScratchStore *scratch, G_GNUC_UNUSED const void *data)
{
	g_clear_pointer(&scratch->store, store_close);
	scratch_store_query(scratch, "PRAGMA journal_mode = DELETE");
	scratch_store_query(scratch, "PRAGMA user_version = 500");
	assert_refused_untouched(scratch, LASTGOOD_ERROR_INPUT, "newer lastgood");
}

static void test_not_a_database(ScratchStore *scratch, G_GNUC_UNUSED const void *data)
{
	g_autofree char *text = g_strnfill(4096, 'x');

	g_clear_pointer(&scratch->store, store_close);
	g_assert_true(file_write(scratch->database, text, -1, NULL));
	assert_refused_untouched(scratch, LASTGOOD_ERROR_INFRASTRUCTURE, "move the file away");
}

static void test_failed_migration(ScratchStore *scratch, G_GNUC_UNUSED const void *data)
{
	g_autoptr(GError) error = NULL;

	/* The first migration makes this table last of all. */
	g_clear_pointer(&scratch->store, store_close);
	g_assert_cmpint(g_remove(scratch->database), ==, 0);
	scratch_store_query(scratch, "CREATE TABLE answers (other)");

	g_assert_null(store_open(scratch->folder, &error));
	g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE);
	g_assert_cmpint(scratch_store_query(scratch, "PRAGMA user_version"), ==, 0);
	g_assert_cmpint(scratch_store_query(scratch, "SELECT count(*) FROM sqlite_master"), ==, 1);
}

static void *open_and_write(void *folder)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Store) store = store_open(folder, &error);

	g_assert_no_error(error);
	store_begin_bisection(store, "key", "index", &plain, &error);
	g_assert_no_error(error);
	return NULL;
}

static void test_made_by_many_at_once(ScratchStore *scratch, G_GNUC_UNUSED const void *data)
{
	GThread *writers[WRITERS];

	g_clear_pointer(&scratch->store, store_close);
	g_assert_cmpint(g_remove(scratch->database), ==, 0);
	for (size_t i = 0; i < WRITERS; i++)
		writers[i] = g_thread_new("writer", open_and_write, scratch->folder);
	for (size_t i = 0; i < WRITERS; i++)
		g_thread_join(writers[i]);
	g_assert_cmpint(scratch_store_query(scratch, "SELECT count(*) FROM bisections"), ==,
			WRITERS);
}

static void test_bisections(ScratchStore *scratch, G_GNUC_UNUSED const void *data)
{
	const BisectRequest by_hand = { .manual = TRUE, .subject = (char[]){ "a" } };
	gint64 first = store_begin_bisection(scratch->store, HOSTILE, "mirror", &by_hand, NULL);
	gint64 second = store_begin_bisection(scratch->store, "other", "index", &plain, NULL);

	g_assert_true(store_finish_bisection(scratch->store, first, "{}", NULL));

	g_autoptr(Store) reopened = store_open(scratch->folder, NULL);
	g_autoptr(GPtrArray) all = store_list_bisections(reopened, NULL, NULL);
	g_autoptr(GPtrArray) keyed = store_list_bisections(reopened, HOSTILE, NULL);

	g_assert_cmpuint(all->len, ==, 2);
	g_assert_cmpuint(keyed->len, ==, 1);

	const StoredBisection *newest = all->pdata[0];
	const StoredBisection *finished = keyed->pdata[0];

	g_assert_cmpint(newest->id, ==, second);
	g_assert_null(newest->result);
	g_assert_false(newest->request->manual);
	g_assert_cmpint(finished->id, ==, first);
	g_assert_cmpstr(finished->key, ==, HOSTILE);
	g_assert_cmpstr(finished->indexes, ==, "mirror");
	g_assert_cmpstr(finished->request->subject, ==, "a");
	g_assert_cmpstr(finished->result, ==, "{}");
	g_assert_true(finished->request->manual);
}

static void assert_newest(Store *store, EntryKind kind, gint64 number)
{
	g_autoptr(GPtrArray) entries = store_list_entries(store, ENTRY_ANY, 0, 1, NULL);
	const Entry *newest = entries->pdata[0];

	g_assert_cmpint(newest->kind, ==, kind);
	g_assert_cmpint(newest->number, ==, number);
}

static void test_order_within_a_second(ScratchStore *scratch, G_GNUC_UNUSED const void *data)
{
	Store *store = scratch->store;
	const char *no_labels[] = { NULL };

	for (int round = 0; round < 3; round++) {
		gint64 run = store_begin_run(store, RUN_MATRIX, "run", no_labels, NULL);

		assert_newest(store, ENTRY_RUN, run);

		gint64 bisection = store_begin_bisection(store, "key", "index", &plain, NULL);

		assert_newest(store, ENTRY_BISECTION, bisection);
		g_assert_true(store_finish_run(store, run, NULL));
		assert_newest(store, ENTRY_RUN, run);
		g_assert_true(store_finish_bisection(store, bisection, "{}", NULL));
		assert_newest(store, ENTRY_BISECTION, bisection);
	}
}

static void test_answers(ScratchStore *scratch, G_GNUC_UNUSED const void *data)
{
	Store *store = scratch->store;
	const Journal asked = { store, store_begin_bisection(store, "key", "index", &plain, NULL) };
	const Journal other = { store, store_begin_bisection(store, "key", "index", &plain, NULL) };
	const Journal unknown = { store, other.id + 1 };
	g_autoptr(Package) package = package_new(KIND_VARIABLE, HOSTILE, "1");
	g_autoptr(GPtrArray) given = g_ptr_array_new_with_free_func((GDestroyNotify)release_free);
	g_autoptr(GPtrArray) answer = NULL;
	g_autoptr(GPtrArray) none = NULL;

	g_assert_true(journal_put_releases(&asked, package, given, NULL));
	g_ptr_array_add(given, release_new("2", 0, FALSE));
	g_assert_true(journal_put_releases(&asked, package, given, NULL));
	g_assert_false(journal_put_releases(&unknown, package, given, NULL));

	g_assert_true(journal_get_releases(&asked, package, &answer, NULL));
	g_assert_cmpuint(answer->len, ==, 1);
	g_assert_cmpstr(((Release *)answer->pdata[0])->version, ==, "2");
	g_assert_true(journal_get_releases(&other, package, &none, NULL));
	g_assert_null(none);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	scratch_store_add_test("/store/new", test_new);
	scratch_store_add_test("/store/newer", test_newer);
	scratch_store_add_test("/store/not-a-database", test_not_a_database);
	scratch_store_add_test("/store/failed-migration", test_failed_migration);
	scratch_store_add_test("/store/made-by-many-at-once", test_made_by_many_at_once);
	scratch_store_add_test("/store/bisections", test_bisections);
	scratch_store_add_test("/store/order-within-a-second", test_order_within_a_second);
	scratch_store_add_test("/store/answers", test_answers);
	return g_test_run();
}
