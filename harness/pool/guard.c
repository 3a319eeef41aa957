/*
 * An installed file is a hard link, so an edit in place also changes the installer's cache and
 * every other slot that has the file. The guard keeps its state in files, to outlast a kill.
 */
#include "pool/guard.h"

#include "base/error.h"
#include "base/file.h"
#include "base/lock.h"
#include "base/walk.h"
#include "capture/disk.h"
#include "pool/seal.h"
#include "pool/unpacked.h"
#include "tools/mamba.h"
#include "tools/uv.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* The guard's files in a slot. */
#define SEAL "files.seal"
#define FORMER_SEAL "former.seal" /* while the environment is being changed on purpose */
#define RUNNING "running"         /* from the start of a run until its damage has been undone */
#define CLEAN "clean"             /* a slot without it is dirty */
/* Left by an older lastgood, which may have linked the files from the user's own cache. */
#define OLD_SEAL "seal"

/* Below the cache: the paths that any run has edited in place, one a line. */
#define EDITED "environments/edited.txt"

static gboolean mark(const char *slot, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(slot, name, NULL);

	return file_write(path, "", 0, error);
}

static gboolean drop(const char *folder, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return file_remove_tree(path, error);
}

static char *prefix_of(const char *slot)
{
	return g_build_filename(slot, disk_has(slot, "venv") ? "venv" : "prefix", NULL);
}

gboolean guard_is_dirty(const char *slot)
{
	return !disk_has(slot, CLEAN) || disk_has(slot, OLD_SEAL);
}

gboolean guard_reset(const char *slot, GError **error)
{
	return drop(slot, SEAL, error) && drop(slot, FORMER_SEAL, error) &&
	       drop(slot, OLD_SEAL, error) && mark(slot, CLEAN, error);
}

gboolean guard_unseal(const char *slot, GError **error)
{
	g_autofree char *seal = g_build_filename(slot, SEAL, NULL);
	g_autofree char *former = g_build_filename(slot, FORMER_SEAL, NULL);

	return rename(seal, former) == 0 || drop(slot, SEAL, error);
}

gboolean guard_is_as_sealed(const char *slot)
{
	g_autofree char *former = g_build_filename(slot, FORMER_SEAL, NULL);
	g_autofree char *prefix = prefix_of(slot);
	g_autoptr(Damage) damage = seal_compare(former, prefix);

	return !damage->is_unknown && g_hash_table_size(damage->altered) == 0 &&
	       damage->added->len == 0;
}

/* Replaces a hard link with a file of its own. */
static gboolean unshare_file(const char *prefix, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(prefix, name, NULL);
	g_autofree char *copy = g_strconcat(path, ".unshared", NULL);
	struct stat status;

	if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_nlink == 1)
		return TRUE;
	if (!file_copy(path, copy, error))
		return FALSE;
	if (chmod(copy, status.st_mode & 0777) == 0 && rename(copy, path) == 0)
		return TRUE;
	return error_infrastructure(error, "cannot copy %s: %s", path, g_strerror(errno));
}

/*
 * A case that edited a file once will do so in every trial. So the file is copied and not linked,
 * and the next edit costs no download and disturbs no other run.
 */
static gboolean copy_edited_files(const Context *context, const char *prefix, GError **error)
{
	g_autofree char *list = g_build_filename(context->cache_dir, EDITED, NULL);
	g_autofree char *text = file_read_text(list, NULL);
	g_auto(GStrv) paths = g_strsplit(text ? text : "", "\n", -1);

	for (char **each = paths; *each; each++) {
		if (!unshare_file(prefix, *each, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean note_link(const char *path, const struct stat *status, void *inodes)
{
	const guint64 inode = status->st_ino;

	if (S_ISREG(status->st_mode) && status->st_nlink > 1)
		g_hash_table_insert(inodes, g_strdup(path), g_memdup2(&inode, sizeof(inode)));
	return TRUE;
}

static gboolean note_inode(G_GNUC_UNUSED const char *path, const struct stat *status, void *inodes)
{
	const guint64 inode = status->st_ino;

	if (S_ISREG(status->st_mode) && status->st_nlink > 1)
		g_hash_table_add(inodes, g_memdup2(&inode, sizeof(inode)));
	return TRUE;
}

/*
 * micromamba also links from the `pkgs_dirs` of the user's .condarc, which no setting of ours can
 * override. So each file of a conda environment is copied if it is linked from no cache of ours.
 */
static gboolean copy_foreign_files(const Context *context, const char *prefix, GError **error)
{
	g_autoptr(GHashTable) links =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GHashTable) ours =
		g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	g_autofree char *mamba = mamba_root(context);
	g_autofree char *uv = g_build_filename(context->cache_dir, UV_CACHE, NULL);
	GHashTableIter each;
	void *path, *inode;

	walk_tree(prefix, note_link, links);
	walk_tree(mamba, note_inode, ours);
	walk_tree(uv, note_inode, ours);
	g_hash_table_iter_init(&each, links);
	while (g_hash_table_iter_next(&each, &path, &inode)) {
		if (!g_hash_table_contains(ours, inode) && !unshare_file(prefix, path, error))
			return FALSE;
	}
	return TRUE;
}

gboolean guard_seal(const Context *context, const Lease *lease, GError **error)
{
	g_autofree char *slot = g_path_get_dirname(lease->prefix);
	g_autofree char *seal = g_build_filename(slot, SEAL, NULL);

	if (disk_has(slot, SEAL))
		return TRUE;
	if (disk_has(lease->prefix, "conda-meta") &&
	    !copy_foreign_files(context, lease->prefix, error))
		return FALSE;
	return copy_edited_files(context, lease->prefix, error) &&
	       seal_write(seal, lease->prefix, error) && drop(slot, FORMER_SEAL, error);
}

/* What is needed to recognise the other hard links to the files that a run altered. */
typedef struct {
	const Damage *damage;
	dev_t device;
	GHashTable *paths;  /* of the altered files, by their former inodes */
	GHashTable *edited; /* those paths whose change was seen through another link */
	gboolean found;
} Edits;

static gboolean look_for_edit(const char *path, const struct stat *status, void *data)
{
	Edits *edits = data;
	const Stamp stamp = stamp_of(status);
	char *own = g_hash_table_lookup(edits->paths, &stamp.inode);

	if (!own || !S_ISREG(status->st_mode) || status->st_dev != edits->device)
		return TRUE;

	/* Compare the names too, since a new file may have been given a removed one's inode. */
	g_autofree char *name = g_path_get_basename(path);
	const Stamp *former = g_hash_table_lookup(edits->damage->altered, own);
	if (g_str_has_suffix(own, name) && memcmp(&stamp, former, sizeof(stamp)) != 0) {
		g_hash_table_add(edits->edited, own);
		edits->found = TRUE;
	}
	return TRUE;
}

static gboolean shares_an_edit(Edits *edits, const char *folder)
{
	edits->found = FALSE;
	walk_tree(folder, look_for_edit, edits);
	return edits->found;
}

static gboolean clean_edited_wheels(const Uv *uv, const char *cache, Edits *edits, GError **error)
{
	g_autoptr(GPtrArray) folders = unpacked_list_wheels(cache);

	for (guint i = 0; i < folders->len; i++) {
		g_autofree char *package = unpacked_wheel_name(folders->pdata[i]);

		if (package && shares_an_edit(edits, folders->pdata[i]) &&
		    !uv_cache_clean(uv, package, error))
			return FALSE;
	}
	/* If uv has kept an edited file all the same, the whole cache must go. */
	return !shares_an_edit(edits, cache) || uv_cache_clean(uv, NULL, error);
}

static gboolean mend_uv_cache(const Context *context, Edits *edits, GError **error)
{
	g_autofree char *cache = g_build_filename(context->cache_dir, UV_CACHE, NULL);
	g_autofree char *lock_path = g_build_filename(context->cache_dir, UV_CACHE_LOCK, NULL);

	if (!shares_an_edit(edits, cache))
		return TRUE;

	g_autoptr(Uv) uv = uv_new(context, error);
	g_auto(Descriptor) lock = uv ? lock_wait(context, lock_path, error) : -1;

	return lock >= 0 && clean_edited_wheels(uv, cache, edits, error);
}

static gboolean mend_conda_cache(const Context *context, Edits *edits, GError **error)
{
	g_autoptr(GPtrArray) folders = unpacked_list_conda(context);

	for (guint i = 0; i < folders->len; i++) {
		if (!shares_an_edit(edits, folders->pdata[i]))
			continue;

		g_auto(Descriptor) lock = mamba_wait_turn(context, error);
		if (lock < 0 || !unpacked_discard(folders->pdata[i], error))
			return FALSE;
	}
	return TRUE;
}

/* Sets `disturbed` if one of them has a run going on, since either run may have made the edit. */
static gboolean mark_other_slots(const Context *context, const char *slot, Edits *edits,
				 gboolean *disturbed, GError **error)
{
	g_auto(GStrv) slots = walk_matches(context->cache_dir, GUARD_SLOTS);

	for (char **other = slots; *other; other++) {
		if (g_str_equal(*other, slot) || !shares_an_edit(edits, *other))
			continue;
		*disturbed |= disk_has(*other, RUNNING);
		if (!drop(*other, CLEAN, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean remember_edits(const Context *context, const Edits *edits, GError **error)
{
	g_autofree char *list = g_build_filename(context->cache_dir, EDITED, NULL);
	g_autofree char *earlier = file_read_text(list, NULL);
	g_autofree char **paths = (char **)g_hash_table_get_keys_as_array(edits->edited, NULL);
	g_autofree char *lines = g_strjoinv("\n", paths);
	g_autofree char *text = g_strconcat(lines, "\n", earlier, NULL);

	return !*paths || edits->damage->is_unknown || file_write(list, text, -1, error);
}

static gboolean contain_edits(const Context *context, const char *slot, const Damage *damage,
			      gboolean *disturbed, GError **error)
{
	g_autoptr(GHashTable) paths = g_hash_table_new(g_int64_hash, g_int64_equal);
	g_autoptr(GHashTable) edited = g_hash_table_new(g_str_hash, g_str_equal);
	struct stat status = { 0 };
	GHashTableIter altered;
	void *path, *stamp;

	g_hash_table_iter_init(&altered, damage->altered);
	while (g_hash_table_iter_next(&altered, &path, &stamp))
		g_hash_table_insert(paths, &((Stamp *)stamp)->inode, path);
	stat(slot, &status);

	/*
	 * Mending a cache may have to wait for an installer. So the other slots are marked before,
	 * to warn their runs in time, and again after, for the links that were made meanwhile.
	 */
	Edits edits = { damage, status.st_dev, paths, edited, FALSE };
	return mark_other_slots(context, slot, &edits, disturbed, error) &&
	       mend_uv_cache(context, &edits, error) && mend_conda_cache(context, &edits, error) &&
	       mark_other_slots(context, slot, &edits, disturbed, error) &&
	       remember_edits(context, &edits, error);
}

static void report_damage(const Context *context, const Damage *damage)
{
	g_autoptr(GList) paths = g_hash_table_get_keys(damage->altered);

	if (!damage->is_unknown)
		context_report(context, PROGRESS_EVENT,
			       "a run changed %s%s in its environment, which will be built afresh",
			       (const char *)paths->data, paths->next ? " and more" : "");
}

/* Sets `disturbed` if another run may have changed the files while this one used them. */
static gboolean undo_damage(const Context *context, const char *slot, gboolean *disturbed,
			    GError **error)
{
	g_autofree char *seal = g_build_filename(slot, SEAL, NULL);
	g_autofree char *prefix = prefix_of(slot);
	g_autoptr(Damage) damage = seal_compare(seal, prefix);

	*disturbed = guard_is_dirty(slot);
	if (damage->is_unknown || g_hash_table_size(damage->altered) > 0) {
		report_damage(context, damage);
		return contain_edits(context, slot, damage, disturbed, error) &&
		       drop(slot, CLEAN, error) && drop(slot, RUNNING, error);
	}
	for (guint i = 0; i < damage->added->len; i++) {
		if (!drop(prefix, damage->added->pdata[i], error))
			return FALSE;
	}
	return drop(slot, RUNNING, error);
}

gboolean guard_recover_slot(const Context *context, const char *slot, GError **error)
{
	gboolean disturbed;

	return !disk_has(slot, RUNNING) || undo_damage(context, slot, &disturbed, error);
}

gboolean guard_recover(const Context *context, GError **error)
{
	g_auto(GStrv) marks = walk_matches(context->cache_dir, GUARD_SLOTS "/" RUNNING);

	for (char **each = marks; *each; each++) {
		g_autofree char *slot = g_path_get_dirname(*each);
		g_autofree char *lock_path = g_build_filename(slot, "lock", NULL);
		g_auto(Descriptor) lock = lock_try(lock_path, NULL);

		if (lock >= 0 && !guard_recover_slot(context, slot, error))
			return FALSE;
	}
	return TRUE;
}

gboolean lease_begin_run(const Lease *lease, GError **error)
{
	g_autofree char *slot = g_path_get_dirname(lease->prefix);

	return mark(slot, RUNNING, error);
}

gboolean lease_end_run(const Context *context, const Lease *lease, GError **error)
{
	g_autofree char *slot = g_path_get_dirname(lease->prefix);
	gboolean disturbed;

	if (!undo_damage(context, slot, &disturbed, error))
		return FALSE;
	if (disturbed)
		error_infrastructure(error,
				     "an installed file was edited while several runs shared it; "
				     "try again with --jobs 1");
	return !disturbed;
}

gboolean lease_give_away(const Lease *lease, GError **error)
{
	g_autofree char *slot = g_path_get_dirname(lease->prefix);

	return drop(slot, CLEAN, error) && mark(slot, RUNNING, error);
}
