#include "workflow/environment/restore.h"

#include "base/error.h"
#include "base/file.h"
#include "base/lock.h"
#include "pool/pool.h"
#include "run/files/paths.h"

#include <sys/stat.h>
#include <unistd.h>

static gboolean check_vacant(const char *folder, const char *label, GError **error)
{
	g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
	struct stat status;

	if (entries ? !g_dir_read_name(entries) : lstat(folder, &status) != 0)
		return TRUE;
	return error_refuse(
		error, "%s is in use, and is left as it is; name a new or an empty folder", label);
}

/* Gives a descriptor that keeps a second restore out until it is closed, or -1. */
static int claim(const Context *context, const char *folder, GError **error)
{
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, folder, -1);
	g_autofree char *path =
		g_strdup_printf("%s/restoring/%.16s.lock", context->cache_dir, hash);
	int fd = lock_wait(context, path, error);

	if (fd < 0 || check_vacant(folder, folder, error))
		return fd;
	close(fd);
	return -1;
}

static void empty_out(const char *folder)
{
	g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);

	for (const char *name; entries && (name = g_dir_read_name(entries));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);

		file_remove_tree(path, NULL);
	}
}

/* rmdir() spares whatever others have put there since. */
static void remove_made_folders(const char *folder, const char *existing)
{
	g_autofree char *parent = g_path_get_dirname(folder);

	if (g_str_equal(folder, existing))
		return;
	rmdir(folder);
	remove_made_folders(parent, existing);
}

/* In place, since an environment has its own path written all over it. */
static gboolean build(Workspace *workspace, Manifest *manifest, const char *folder, GError **error)
{
	int lock = claim(workspace->context, folder, error);

	if (lock < 0)
		return FALSE;

	g_autofree char *existing = path_nearest_existing(folder);
	gboolean built = file_make_folder(folder, error) &&
			 pool_restore(workspace->pool, manifest, folder, error);
	if (!built) {
		empty_out(folder);
		remove_made_folders(folder, existing);
	}
	close(lock);
	return built;
}

Environment *restore_environment(Workspace *workspace, const char *argument, const char *folder,
				 GError **error)
{
	g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
	g_autofree char *real = realpath(absolute, NULL);

	if (!check_vacant(absolute, folder, error))
		return NULL;

	g_autoptr(Environment) environment =
		environment_load(workspace, argument, NULL, NULL, error);
	if (!environment || !environment_prepare(workspace, environment, error) ||
	    !build(workspace, environment->manifest, real ? real : absolute, error))
		return NULL;
	return g_steal_pointer(&environment);
}
