/*
 * The pool of conda environments in the cache. Each is built afresh or used as it is: packages
 * overwrite each other's files, so one that was changed in place may differ from a new one.
 */
#include "resolve/conda/conda.h"

#include "base/file.h"
#include "base/json.h"
#include "base/lock.h"
#include "capture/conda.h"
#include "capture/disk.h"
#include "pool/guard.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
	PLACES_KEPT = 4 /* more are made only while all are in use */
};

static char *state_path(const Lease *lease)
{
	return g_canonicalize_filename("../contents.json", lease->prefix);
}

static void hash_names(GChecksum *checksum, const char *folder, const char *suffix)
{
	g_auto(GStrv) names = disk_list(folder);

	for (char **name = names; *name; name++) {
		if (g_str_has_suffix(*name, suffix))
			g_checksum_update(checksum, (const guchar *)*name, -1);
	}
}

/* What was asked for, and what is on disk: the last case may have installed something. */
static char *describe_state(Provisioner *provisioner, const Manifest *manifest, const Lease *lease)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	g_autofree char *records = g_build_filename(lease->prefix, "conda-meta", NULL);
	g_autofree char *site_packages = conda_site_packages(manifest, lease->prefix);
	g_autofree char *indexes = settings_describe(provisioner->settings);

	g_checksum_update(checksum, (const guchar *)indexes, -1);
	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];
		g_autofree char *pin = package_pin(package);
		g_autofree char *line = g_strconcat("\n", pin, NULL);

		if (package->kind == KIND_CONDA || package->kind == KIND_PYPI)
			g_checksum_update(checksum, (const guchar *)line, -1);
	}
	hash_names(checksum, records, ".json");
	hash_names(checksum, site_packages, "-info");
	return g_strdup_printf("\"%s\"", g_checksum_get_string(checksum));
}

static gboolean holds(Provisioner *provisioner, const Manifest *manifest, const Lease *lease)
{
	g_autofree char *path = state_path(lease);
	g_autofree char *recorded = disk_read(path, NULL);
	g_autofree char *state = describe_state(provisioner, manifest, lease);

	return g_strcmp0(recorded, state) == 0;
}

/* NULL without an error if it is in use. */
static Lease *open_place(const char *folder, GError **error)
{
	g_autofree char *lock_path = g_build_filename(folder, "lock", NULL);
	int lock_fd = lock_try(lock_path, error);

	if (lock_fd < 0)
		return NULL;

	Lease *lease = g_new0(Lease, 1);
	lease->lock_fd = lock_fd;
	lease->prefix = g_build_filename(folder, "prefix", NULL);
	lease->python = g_build_filename(lease->prefix, "bin", "python", NULL);
	return lease;
}

/* 0 for one that holds nothing of use. */
static gint64 last_use(const Lease *lease)
{
	g_autofree char *path = state_path(lease);
	struct stat status;

	if (stat(path, &status) != 0)
		return 0;
	return status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
}

/* The free one that holds the manifest, or else the one that has lain unused for longest. */
static Lease *choose(Provisioner *provisioner, const Manifest *manifest, const char *pool,
		     GError **error)
{
	g_autoptr(Lease) oldest = NULL;
	GError *failure = NULL;

	for (guint number = 0;; number++) {
		g_autofree char *folder = g_strdup_printf("%s/%u", pool, number);

		if (oldest && number >= PLACES_KEPT && !g_file_test(folder, G_FILE_TEST_IS_DIR))
			break;

		g_autoptr(Lease) lease = open_place(folder, &failure);
		if (failure) {
			g_propagate_error(error, failure);
			return NULL;
		}
		if (lease && holds(provisioner, manifest, lease))
			return g_steal_pointer(&lease);
		if (lease && (!oldest || last_use(lease) < last_use(oldest))) {
			lease_free(oldest);
			oldest = g_steal_pointer(&lease);
		}
	}
	oldest->changed = TRUE;
	return g_steal_pointer(&oldest);
}

Lease *conda_lease(Provisioner *provisioner, const Manifest *manifest, GError **error)
{
	g_autofree char *pool =
		g_build_filename(provisioner->context->cache_dir, "environments", "conda", NULL);
	g_autofree char *lock_path = g_build_filename(pool, "lock", NULL);
	int lock_fd = lock_wait(provisioner->context, lock_path, error);

	if (lock_fd < 0)
		return NULL;

	g_autoptr(Lease) lease = choose(provisioner, manifest, pool, error);
	close(lock_fd);
	if (!lease)
		return NULL;

	g_autofree char *path = state_path(lease);
	g_autofree char *place = g_path_get_dirname(path);
	if (!guard_recover_slot(provisioner->context, place, error))
		return NULL;
	lease->changed |= guard_is_dirty(place);
	if (lease->changed &&
	    !(file_remove_tree(path, error) && file_remove_tree(lease->prefix, error) &&
	      guard_reset(place, error) &&
	      provision_build_conda(provisioner, manifest, lease->prefix, error)))
		return NULL;

	g_autofree char *state = describe_state(provisioner, manifest, lease);
	return file_write(path, state, -1, error) ? g_steal_pointer(&lease) : NULL;
}

/* Fills in the files that were seen before, and tells whether that was everything. */
static gboolean recall(Provisioner *provisioner, const Manifest *offered, const Manifest *installed,
		       Manifest *manifest)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&provisioner->mutex);
	g_autoptr(GPtrArray) pins = conda_packages(offered);
	gboolean complete = TRUE;

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		g_autofree char *key = provisioner_pin_key(pin, "conda");
		const Package *fresh =
			installed ? manifest_find(installed, KIND_CONDA, pin->name) : NULL;

		if (fresh)
			g_hash_table_insert(provisioner->described, g_strdup(key),
					    package_ref(fresh));

		const Package *seen = g_hash_table_lookup(provisioner->described, key);
		Package *described = package_copy(pin);
		if (seen && !described->modules) {
			described->modules = g_strdupv(seen->modules);
			described->provides = g_strdupv(seen->provides);
		}
		complete &= seen || described->modules;
		manifest_put(manifest, described);
	}
	return complete;
}

gboolean conda_describe(Provisioner *provisioner, Manifest *manifest, GError **error)
{
	g_autoptr(Manifest) offered = conda_as_offered(provisioner, manifest, error);

	if (!offered)
		return FALSE;
	if (recall(provisioner, offered, NULL, manifest))
		return TRUE;

	g_autoptr(Lease) lease = conda_lease(provisioner, offered, error);
	if (!lease)
		return FALSE;

	g_autoptr(Manifest) installed = conda_meta_read(lease->prefix);
	recall(provisioner, offered, installed, manifest);
	return TRUE;
}
