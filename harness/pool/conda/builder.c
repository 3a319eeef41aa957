/*
 * The slots that hold conda's environments. Each is built afresh or used as it is: packages
 * overwrite each other's files, so one that was changed in place may differ from a new one.
 */
#include "pool/builder.h"

#include "base/file.h"
#include "base/json.h"
#include "base/lock.h"
#include "base/shell_word.h"
#include "capture/conda.h"
#include "capture/disk.h"
#include "pool/conda/build.h"
#include "pool/guard.h"
#include "resolve/conda/conda.h"

#include <sys/stat.h>
#include <unistd.h>

enum {
	SLOTS_KEPT = 4 /* more are made only while all are in use */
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
static char *describe_state(const Settings *settings, const Manifest *manifest, const Lease *lease)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	g_autofree char *records = g_build_filename(lease->prefix, "conda-meta", NULL);
	g_autofree char *site_packages = conda_site_packages(manifest, lease->prefix);
	g_autofree char *indexes = settings_describe(settings);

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

static gboolean holds(const Settings *settings, const Manifest *manifest, const Lease *lease)
{
	g_autofree char *path = state_path(lease);
	g_autofree char *recorded = disk_read(path, NULL);
	g_autofree char *state = describe_state(settings, manifest, lease);

	return g_strcmp0(recorded, state) == 0;
}

/* NULL without an error if it is in use. */
static Lease *open_slot(const char *folder, GError **error)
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
static Lease *choose(const Settings *settings, const Manifest *manifest, const char *parent,
		     GError **error)
{
	g_autoptr(Lease) oldest = NULL;
	GError *failure = NULL;

	for (guint number = 0;; number++) {
		g_autofree char *folder = g_strdup_printf("%s/%u", parent, number);

		if (oldest && number >= SLOTS_KEPT && !g_file_test(folder, G_FILE_TEST_IS_DIR))
			break;

		g_autoptr(Lease) lease = open_slot(folder, &failure);
		if (failure) {
			g_propagate_error(error, failure);
			return NULL;
		}
		if (lease && holds(settings, manifest, lease))
			return g_steal_pointer(&lease);
		if (lease && (!oldest || last_use(lease) < last_use(oldest))) {
			lease_free(oldest);
			oldest = g_steal_pointer(&lease);
		}
	}
	oldest->changed = TRUE;
	return g_steal_pointer(&oldest);
}

/* Read now, while it is installed, since describing it later would need another build. */
static void note_packages(PinFacts *facts, const Manifest *manifest, const char *prefix)
{
	g_autoptr(GPtrArray) pins = conda_packages(manifest);
	g_autoptr(Manifest) installed = NULL;

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		g_autoptr(Package) known = facts_seen(facts, pin, NULL);

		if (known)
			continue;
		if (!installed)
			installed = conda_meta_read(prefix);

		const Package *seen = conda_package(installed, pin->name);
		if (seen)
			facts_add_seen(facts, pin, NULL, seen);
	}
}

static Lease *lease_prefix(Tools *tools, PinFacts *facts, const Manifest *manifest, GError **error)
{
	const Context *context = tools_context(tools);
	const Settings *settings = index_settings(tools_index(tools));
	g_autofree char *parent =
		g_build_filename(context->cache_dir, "environments", "conda", NULL);
	g_autofree char *lock_path = g_build_filename(parent, "lock", NULL);
	int lock_fd = lock_wait(context, lock_path, error);

	if (lock_fd < 0)
		return NULL;

	g_autoptr(Lease) lease = choose(settings, manifest, parent, error);
	close(lock_fd);
	if (!lease)
		return NULL;

	g_autofree char *path = state_path(lease);
	g_autofree char *slot = g_path_get_dirname(path);
	if (!guard_recover_slot(context, slot, error))
		return NULL;
	lease->changed |= guard_is_dirty(slot);
	if (lease->changed &&
	    !(file_remove_tree(path, error) && file_remove_tree(lease->prefix, error) &&
	      guard_reset(slot, error) &&
	      conda_build(tools, manifest, lease->prefix, FALSE, error)))
		return NULL;
	note_packages(facts, manifest, lease->prefix);

	g_autofree char *state = describe_state(settings, manifest, lease);
	return file_write(path, state, -1, error) ? g_steal_pointer(&lease) : NULL;
}

static gboolean restore(Tools *tools, Manifest *manifest, const char *folder, GError **error)
{
	return conda_build(tools, manifest, folder, TRUE, error);
}

static char *activation(const char *folder)
{
	g_autofree char *prefix = g_canonicalize_filename(folder, NULL);
	g_autofree char *quoted = shell_word_quote(prefix);

	return g_strconcat("micromamba activate ", quoted, NULL);
}

const Builder conda_builder = {
	.lease = lease_prefix,
	.restore = restore,
	.activation = activation,
	.bundle_note = "conda packages are not in the bundle, so a replay needs their channel",
};
