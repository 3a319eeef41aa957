/*
 * An installed file is a hard link, so an edit in place also reaches the installer's cache and
 * every other environment that has the file. All that we know is in files, to outlast a kill.
 */
#include "pool/guard.h"

#include "base/error.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/walk.h"
#include "pool/seal.h"
#include "pool/unpacked.h"

#include <stdio.h>
#include <unistd.h>

/* The files of a place. */
#define SEAL "seal"
#define BROKEN_SEAL "broken-seal"
#define RUNNING "running" /* from the start of a run until it has been looked into */
#define SPOILT "spoilt"
/* The paths that any run has edited in place, one a line. */
#define EDITED "environments/edited.txt"

static gboolean has(const char *place, const char *name)
{
	g_autofree char *path = g_build_filename(place, name, NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

static gboolean mark(const char *place, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(place, name, NULL);

	return file_write(path, "", 0, error);
}

static gboolean drop(const char *place, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(place, name, NULL);

	return file_remove_tree(path, error);
}

static char *prefix_of(const char *place)
{
	return g_build_filename(place, has(place, "venv") ? "venv" : "prefix", NULL);
}

gboolean guard_is_dirty(const char *place)
{
	return has(place, SPOILT);
}

gboolean guard_unseal(const char *place, GError **error)
{
	g_autofree char *seal = g_build_filename(place, SEAL, NULL);
	g_autofree char *broken = g_build_filename(place, BROKEN_SEAL, NULL);

	return rename(seal, broken) == 0 || drop(place, SEAL, error);
}

gboolean guard_is_as_sealed(const char *place)
{
	g_autofree char *broken = g_build_filename(place, BROKEN_SEAL, NULL);
	g_autofree char *prefix = prefix_of(place);
	g_autoptr(Breach) breach = seal_compare(broken, prefix, NULL);

	return g_hash_table_size(breach->altered) == 0 && breach->added->len == 0;
}

gboolean guard_reset(const char *place, GError **error)
{
	return drop(place, SEAL, error) && drop(place, BROKEN_SEAL, error) &&
	       drop(place, SPOILT, error);
}

/* The next edit of such a file then costs no download, and disturbs no run beside it. */
static gboolean copy_edited_files(const Context *context, const char *prefix, GError **error)
{
	g_autofree char *list = g_build_filename(context->cache_dir, EDITED, NULL);
	g_autofree char *text = file_read_text(list, NULL);
	g_auto(GStrv) paths = g_strsplit(text ? text : "", "\n", -1);

	for (char **each = paths; *each; each++) {
		g_autofree char *path = g_build_filename(prefix, *each, NULL);
		struct stat status;

		if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_nlink == 1)
			continue;

		g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
		if (file && !file_write(path, g_mapped_file_get_contents(file),
					(gssize)g_mapped_file_get_length(file), error))
			return FALSE;
	}
	return TRUE;
}

gboolean guard_seal(const Context *context, const Lease *lease, GError **error)
{
	g_autofree char *place = g_path_get_dirname(lease->prefix);
	g_autofree char *seal = g_build_filename(place, SEAL, NULL);
	g_autofree char *broken = g_build_filename(place, BROKEN_SEAL, NULL);

	return has(place, SEAL) || (copy_edited_files(context, lease->prefix, error) &&
				    seal_write(seal, lease->prefix, broken, NULL, error) &&
				    drop(place, BROKEN_SEAL, error));
}

/* A search for the other names of the files that a run altered. */
typedef struct {
	const Breach *breach;
	dev_t device;
	GHashTable *paths;  /* in the environment, by inode */
	GHashTable *edited; /* those of the paths that were found changed under another name */
	gboolean found;
} Hunt;

static gboolean look_for_edit(const char *path, const struct stat *status, void *data)
{
	Hunt *hunt = data;
	const Stamp stamp = stamp_of(status);
	char *own = g_hash_table_lookup(hunt->paths, &stamp.inode);

	if (!own || !S_ISREG(status->st_mode) || status->st_dev != hunt->device)
		return TRUE;

	/* The inode of a file that was removed may have gone to another since. */
	g_autofree char *name = g_path_get_basename(path);
	if (g_str_has_suffix(own, name) &&
	    memcmp(&stamp, g_hash_table_lookup(hunt->breach->altered, own), sizeof(stamp)) != 0) {
		g_hash_table_add(hunt->edited, own);
		hunt->found = TRUE;
	}
	return TRUE;
}

static gboolean shares_an_edit(Hunt *hunt, const char *folder)
{
	hunt->found = FALSE;
	walk_tree(folder, look_for_edit, hunt);
	return hunt->found;
}

static gboolean discard_packages(const Context *context, Hunt *hunt, GError **error)
{
	g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *uv = unpacked_uv_cache(context);
	g_autofree char *mamba = g_build_filename(context->cache_dir, "mamba", "pkgs", NULL);
	const char *chosen = g_getenv("CONDA_PKGS_DIRS");
	g_auto(GStrv) roots = g_strsplit(chosen ? chosen : mamba, ",", -1);
	gboolean ok = TRUE;

	unpacked_list_wheels(uv, folders);
	for (char **root = roots; *root; root++) {
		if (**root)
			unpacked_list_conda(*root, folders);
	}
	for (guint i = 0; ok && i < folders->len; i++) {
		const char *folder = folders->pdata[i];

		if (!shares_an_edit(hunt, folder))
			continue;

		g_autofree char *lock_path =
			path_below(folder, uv)
				? g_build_filename(uv, ".lock", NULL)
				: g_build_filename(context->cache_dir, "mamba.lock", NULL);
		int lock = unpacked_lock(context, lock_path);

		ok = unpacked_discard(folder, error);
		if (lock >= 0)
			close(lock);
	}
	return ok;
}

static gboolean remember_edits(const Context *context, const Hunt *hunt, GError **error)
{
	g_autofree char *list = g_build_filename(context->cache_dir, EDITED, NULL);
	g_autofree char *earlier = file_read_text(list, NULL);
	g_autofree char **paths = (char **)g_hash_table_get_keys_as_array(hunt->edited, NULL);
	g_autofree char *lines = g_strjoinv("\n", paths);
	g_autofree char *text = g_strconcat(lines, "\n", earlier, NULL);

	return !*paths || file_write(list, text, -1, error);
}

/* Sets `crowded` if a run in another place shares an edit, since either may have made it. */
static gboolean contain_edits(const Context *context, const char *place, const Breach *breach,
			      gboolean *crowded, GError **error)
{
	g_autoptr(GHashTable) paths = g_hash_table_new(g_int64_hash, g_int64_equal);
	g_autoptr(GHashTable) edited = g_hash_table_new(g_str_hash, g_str_equal);
	struct stat status = { 0 };
	GHashTableIter altered;
	void *path, *stamp;

	g_hash_table_iter_init(&altered, breach->altered);
	while (g_hash_table_iter_next(&altered, &path, &stamp))
		g_hash_table_insert(paths, &((Stamp *)stamp)->inode, path);
	stat(place, &status);

	/* The caches come first, so that no link is made after we have looked. */
	Hunt hunt = { breach, status.st_dev, paths, edited, FALSE };
	if (!discard_packages(context, &hunt, error) || !remember_edits(context, &hunt, error))
		return FALSE;

	g_auto(GStrv) places = walk_matches(context->cache_dir, GUARD_SLOTS);
	for (char **other = places; *other; other++) {
		if (strcmp(*other, place) == 0 || !shares_an_edit(&hunt, *other))
			continue;
		*crowded |= has(*other, RUNNING);
		if (!mark(*other, SPOILT, error))
			return FALSE;
	}
	return TRUE;
}

static void report_breach(const Context *context, const Breach *breach)
{
	g_autoptr(GList) paths = g_hash_table_get_keys(breach->altered);

	context_report(context, PROGRESS_EVENT,
		       "a run changed %s%s in its environment, which will be built afresh",
		       (const char *)paths->data, paths->next ? " and more" : "");
}

/* Sets `disturbed` if another run may have changed the files under this one. */
static gboolean inspect(const Context *context, const char *place, Watch *watch,
			gboolean *disturbed, GError **error)
{
	g_autofree char *seal = g_build_filename(place, SEAL, NULL);
	g_autofree char *prefix = prefix_of(place);
	g_autoptr(Breach) breach = seal_compare(seal, prefix, watch);

	*disturbed = has(place, SPOILT);
	if (g_hash_table_size(breach->altered) > 0) {
		report_breach(context, breach);
		return contain_edits(context, place, breach, disturbed, error) &&
		       mark(place, SPOILT, error) && drop(place, RUNNING, error);
	}
	for (guint i = 0; i < breach->added->len; i++) {
		if (!drop(prefix, breach->added->pdata[i], error))
			return FALSE;
	}
	return drop(place, RUNNING, error);
}

gboolean guard_recover_slot(const Context *context, const char *place, GError **error)
{
	gboolean disturbed;

	return !has(place, RUNNING) || inspect(context, place, NULL, &disturbed, error);
}

gboolean guard_recover(const Context *context, GError **error)
{
	g_auto(GStrv) marks = walk_matches(context->cache_dir, GUARD_SLOTS "/" RUNNING);
	gboolean ok = TRUE;

	for (char **each = marks; ok && *each; each++) {
		g_autofree char *place = g_path_get_dirname(*each);
		g_autofree char *lock_path = g_build_filename(place, "lock", NULL);
		int lock = lock_try(lock_path, NULL);

		if (lock < 0)
			continue;
		ok = guard_recover_slot(context, place, error);
		close(lock);
	}
	return ok;
}

gboolean lease_begin_run(const Lease *lease, GError **error)
{
	g_autofree char *place = g_path_get_dirname(lease->prefix);

	return mark(place, RUNNING, error);
}

/* Our watch hears nothing of an edit that such a run makes under its own name for a file. */
static gboolean has_running_neighbour(const Context *context)
{
	g_auto(GStrv) marks = walk_matches(context->cache_dir, GUARD_SLOTS "/" RUNNING);

	return g_strv_length(marks) > 1;
}

gboolean lease_end_run(const Context *context, const Lease *lease, GError **error)
{
	g_autofree char *place = g_path_get_dirname(lease->prefix);
	Watch *watch = has_running_neighbour(context) ? NULL : NULL;
	gboolean disturbed;

	if (!inspect(context, place, watch, &disturbed, error))
		return FALSE;
	if (disturbed)
		g_set_error_literal(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE,
				    "an installed file was edited while several runs shared it; "
				    "try again with --jobs 1");
	return !disturbed;
}

gboolean lease_give_away(const Lease *lease, GError **error)
{
	g_autofree char *place = g_path_get_dirname(lease->prefix);

	return mark(place, SPOILT, error) && mark(place, RUNNING, error);
}
