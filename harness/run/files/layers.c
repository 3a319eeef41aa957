#include "run/files/layers.h"

#include "base/file.h"
#include "base/text_order.h"
#include "run/files/copy.h"

#include <errno.h>
#include <mntent.h>
#include <sys/xattr.h>
#include <unistd.h>

/* A larger file in a replaced folder is shared, since each run would have to copy it. */
#define LARGEST_COPY (16 << 20)

typedef struct {
	Layers *layers;
	const Folders *folders;
	GPtrArray *mount_points; /* of the system */
} Builder;

static GPtrArray *list_mount_points(void)
{
	GPtrArray *points = g_ptr_array_new_with_free_func(g_free);
	FILE *table = setmntent("/proc/self/mounts", "re");
	struct mntent entry;
	char line[16384];

	while (table && getmntent_r(table, &entry, line, sizeof(line)))
		g_ptr_array_add(points, g_strdup(entry.mnt_dir));
	if (table)
		endmntent(table);
	return points;
}

static gboolean has_mount_below(const Builder *builder, const char *folder)
{
	for (guint i = 0; i < builder->mount_points->len; i++) {
		const char *below = path_below(builder->mount_points->pdata[i], folder);

		if (below && *below)
			return TRUE;
	}
	return FALSE;
}

static gboolean is_mount_point(const Builder *builder, const char *path)
{
	return g_ptr_array_find_with_equal_func(builder->mount_points, path, g_str_equal, NULL);
}

/* The view shows the mode and the owner of the upper folder. Only root may give it away. */
static gboolean make_folder_like(const char *real, const char *upper)
{
	struct stat status;

	if (mkdir(upper, 0700) != 0)
		return errno == EEXIST;
	if (stat(real, &status) != 0 || chown(upper, status.st_uid, status.st_gid) != 0)
		return TRUE;
	return chmod(upper, (status.st_mode & ALLPERMS) | S_IRWXU) == 0;
}

static Mount *add_mount(Layers *layers, MountKind kind, const char *path)
{
	Mount *mount = g_new0(Mount, 1);

	mount->kind = kind;
	mount->path = g_strdup(path);
	g_ptr_array_add(layers->mounts, mount);
	if (kind == MOUNT_SHARED || kind == MOUNT_READ_ONLY || kind == MOUNT_WRITABLE)
		return mount;
	mount->upper = g_strdup_printf("%s/%u", layers->folder, layers->mounts->len);
	mount->work = g_strconcat(mount->upper, ".work", NULL);
	return make_folder_like(path, mount->upper) && mkdir(mount->work, 0700) == 0 ? mount : NULL;
}

/* Puts a copy of `source` where the run sees it as `path`. */
static gboolean give(Layers *layers, const char *source, const char *path, const char *upper)
{
	struct stat status;

	if (!copy_file(source, upper) || lstat(upper, &status) != 0)
		return FALSE;

	gint64 time = nanoseconds(status.st_mtim);

	g_hash_table_replace(layers->given, g_strdup(path), g_memdup2(&time, sizeof(time)));
	return TRUE;
}

static gboolean cover(const Builder *builder, const char *folder, MountKind kind);

static gboolean cover_entry(const Builder *builder, const char *path, const char *upper)
{
	struct stat status = { 0 };
	gboolean is_private = folders_is_private(builder->folders, path);

	/* What is gone by now needs no place, and a broken mount is better left out. */
	if (lstat(path, &status) != 0)
		return TRUE;
	if (S_ISDIR(status.st_mode)) {
		gboolean is_foreign = is_mount_point(builder, path) || access(path, R_OK) != 0;

		if (mkdir(upper, 0700) != 0)
			return FALSE;
		return is_private ? cover(builder, path,
					  is_foreign ? MOUNT_OVERLAY_IF_ABLE : MOUNT_OVERLAY)
				  : add_mount(builder->layers, MOUNT_SHARED, path) != NULL;
	}
	if ((S_ISLNK(status.st_mode) ||
	     (is_private && S_ISREG(status.st_mode) && status.st_size <= LARGEST_COPY &&
	      !is_mount_point(builder, path))) &&
	    give(builder->layers, path, path, upper))
		return TRUE;
	return mknod(upper, S_IFREG | 0600, 0) == 0 &&
	       add_mount(builder->layers, MOUNT_SHARED, path);
}

/*
 * An overlay would hide the mounts below its folder, and for that reason the kernel refuses it to
 * an ordinary user. Such a folder is rebuilt, with a mount or a copy for each of its entries.
 */
static gboolean cover(const Builder *builder, const char *folder, MountKind kind)
{
	if (!has_mount_below(builder, folder))
		return add_mount(builder->layers, kind, folder) != NULL;

	const Mount *mount = add_mount(builder->layers, MOUNT_REPLACED, folder);
	g_autoptr(GDir) entries = mount ? g_dir_open(folder, 0, NULL) : NULL;

	for (const char *name; entries && (name = g_dir_read_name(entries));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		g_autofree char *upper = g_build_filename(mount->upper, name, NULL);

		if (!cover_entry(builder, path, upper))
			return FALSE;
	}
	return entries != NULL;
}

/* The innermost mount around `path`, or NULL. */
static const Mount *find_mount(const Layers *layers, const char *path)
{
	for (guint i = layers->mounts->len; i-- > 0;) {
		const Mount *mount = layers->mounts->pdata[i];

		if (path_below(path, mount->path))
			return mount;
	}
	return NULL;
}

char *layers_upper_path(const Layers *layers, const char *path)
{
	const Mount *mount = find_mount(layers, path);

	if (!mount || !mount->upper)
		return NULL;
	return g_build_filename(mount->upper, path_below(path, mount->path), NULL);
}

/* A project inside the home folder needs no mount of its own, so files can move between them. */
static gboolean add_mounts(Layers *layers, const Folders *folders)
{
	g_autoptr(GPtrArray) mount_points = list_mount_points();
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	const Builder builder = { layers, folders, mount_points };

	g_ptr_array_extend(paths, folders->own, NULL, NULL);
	g_ptr_array_extend(paths, folders->shared, NULL, NULL);
	text_sort(paths);
	for (guint i = 0; i < paths->len; i++) {
		const char *path = paths->pdata[i];
		g_autofree char *upper = layers_upper_path(layers, path);
		gboolean is_private = folders_is_private(folders, path);

		if (is_private && !upper && !cover(&builder, path, MOUNT_OVERLAY))
			return FALSE;
		if (!is_private && upper)
			add_mount(layers, MOUNT_SHARED, path);
	}
	return TRUE;
}

static gboolean make_folders_above(const Mount *mount, const char *path)
{
	const char *relative = path_below(path, mount->path);

	for (const char *end = strchr(relative, '/'); end; end = strchr(end + 1, '/')) {
		g_autofree char *part = g_strndup(relative, (gsize)(end - relative));
		g_autofree char *real = g_build_filename(mount->path, part, NULL);
		g_autofree char *upper = g_build_filename(mount->upper, part, NULL);

		if (!make_folder_like(real, upper))
			return FALSE;
	}
	return TRUE;
}

static void drop_mounts_below(Layers *layers, const char *path)
{
	for (guint i = layers->mounts->len; i-- > 0;) {
		if (path_below(((const Mount *)layers->mounts->pdata[i])->path, path))
			g_ptr_array_remove_index(layers->mounts, i);
	}
}

/* Shows `original` at `path`, or nothing if that is NULL. */
static gboolean hide(Layers *layers, const char *path, const char *original)
{
	drop_mounts_below(layers, path);

	const Mount *mount = find_mount(layers, path);
	g_autofree char *upper = layers_upper_path(layers, path);

	if (!upper)
		return TRUE;
	if (!make_folders_above(mount, path))
		return FALSE;
	if (original)
		return give(layers, original, path, upper) || errno == ENOENT;
	/* To an overlay, the device with the number 0 means that there is no such file. */
	return mount->kind == MOUNT_REPLACED ? file_remove_tree(upper, NULL)
					     : mknod(upper, S_IFCHR, 0) == 0;
}

static gboolean is_wholly_output(const Folders *folders, const Ledger *ledger, const char *path)
{
	OutputKind kind =
		folders_is_private(folders, path) ? ledger_find(ledger, path) : OUTPUT_NONE;

	if (kind != OUTPUT_FOLDER)
		return kind == OUTPUT_NEW;
	if (g_ptr_array_find_with_equal_func(folders->own, path, g_str_equal, NULL))
		return FALSE;

	g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);

	for (const char *name; entries && (name = g_dir_read_name(entries));) {
		g_autofree char *entry = g_build_filename(path, name, NULL);

		if (!is_wholly_output(folders, ledger, entry))
			return FALSE;
	}
	return TRUE;
}

static gboolean hide_outputs(Layers *layers, const Folders *folders, const Ledger *ledger)
{
	g_auto(GStrv) paths = ledger_list(ledger);

	for (char **path = paths; *path; path++) {
		g_autofree char *folder = g_path_get_dirname(*path);
		g_autofree char *original = ledger_find(ledger, *path) == OUTPUT_REPLACING
						    ? ledger_original(ledger, *path)
						    : NULL;
		gboolean with_folder = layers_hides(layers, folder);

		if (!with_folder && !(original ? folders_is_private(folders, *path)
					       : is_wholly_output(folders, ledger, *path)))
			continue;
		g_hash_table_add(layers->hidden, g_strdup(*path));
		if (!with_folder && !hide(layers, *path, original))
			return FALSE;
	}
	return TRUE;
}

gboolean layers_hides(const Layers *layers, const char *path)
{
	return g_hash_table_contains(layers->hidden, path);
}

Layers *layers_new(const Folders *folders, const Ledger *ledger, const char *folder)
{
	g_autoptr(Layers) layers = g_new0(Layers, 1);

	layers->mounts = g_ptr_array_new_with_free_func((GDestroyNotify)mount_free);
	layers->folder = g_strdup(folder);
	layers->given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	layers->hidden = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	/* Without such attributes an overlay is mounted, but fails in the middle of a run. */
	if (mkdir(folder, 0700) != 0 || setxattr(folder, "user.lastgood", "", 0, 0) != 0)
		return NULL;
	if (!add_mounts(layers, folders) || !hide_outputs(layers, folders, ledger))
		return NULL;
	return g_steal_pointer(&layers);
}

void layers_confine(Layers *layers, const Folders *folders)
{
	static const char *const of_system[] = { "/proc", "/dev/shm" };
	guint count = layers->mounts->len;

	for (guint i = 0; i < folders->shared->len; i++)
		add_mount(layers, MOUNT_SHARED, folders->shared->pdata[i]);
	add_mount(layers, MOUNT_READ_ONLY, "/");
	for (guint i = 0; i < count; i++) {
		const Mount *mount = layers->mounts->pdata[i];

		if (mount->kind == MOUNT_OVERLAY || mount->kind == MOUNT_REPLACED)
			add_mount(layers, MOUNT_WRITABLE, mount->path);
	}
	for (guint i = 0; i < folders->shared->len; i++)
		add_mount(layers, MOUNT_WRITABLE, folders->shared->pdata[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(of_system); i++)
		add_mount(layers, MOUNT_WRITABLE, of_system[i]);
}

void layers_free(Layers *layers)
{
	if (!layers)
		return;
	g_ptr_array_unref(layers->mounts);
	g_hash_table_unref(layers->given);
	g_hash_table_unref(layers->hidden);
	g_free(layers->folder);
	g_free(layers);
}

gboolean layers_was_written(const Layers *layers, const char *path, const struct stat *status)
{
	const gint64 *given = g_hash_table_lookup(layers->given, path);

	return (S_ISREG(status->st_mode) || S_ISLNK(status->st_mode)) &&
	       (!given || *given != nanoseconds(status->st_mtim));
}
