#include "resolve/pip/pip.h"

#include "model/version.h"

enum {
	MOST_PATCHES = 99
};

/* Patch releases are numbered without gaps, so those before a known one need no list. */
static void add_patches(const char *python, GPtrArray *releases)
{
	guint minor = (guint)version_release_part(python, 1);
	guint last = (guint)MIN(version_release_part(python, 2), MOST_PATCHES);

	for (guint patch = 0; patch < last; patch++) {
		g_autofree char *version = g_strdup_printf("3.%u.%u", minor, patch);

		g_ptr_array_add(releases, release_new(version, 0, FALSE));
	}
}

static void add_pythons(Interpreters *interpreters, const char *python, GPtrArray *releases)
{
	for (int minor = OLDEST_MINOR;; minor++) {
		g_autofree char *version = g_strdup_printf("3.%d", minor);

		if (minor > NEWEST_MINOR && !interpreters_find(interpreters, version))
			return;
		if ((guint64)minor == version_release_part(python, 1))
			add_patches(python, releases);
		g_ptr_array_add(releases, release_new(version, 0, FALSE));
	}
}

static GPtrArray *list_releases(Tools *tools, const Package *package, GError **error)
{
	g_autoptr(GPtrArray) releases =
		g_ptr_array_new_with_free_func((GDestroyNotify)release_free);

	if (package->kind == KIND_PYTHON)
		add_pythons(tools_interpreters(tools), package->version, releases);
	if (package->kind != KIND_PYPI && package->kind != KIND_BUILD)
		return g_steal_pointer(&releases);

	g_autofree char *normalised = name_normalise(package->name);
	const Listing *listing = index_listing(tools_index(tools), normalised, error);
	if (!listing)
		return NULL;
	for (guint i = 0; i < listing->releases->len; i++) {
		const ListedRelease *each = listing->releases->pdata[i];

		g_ptr_array_add(releases, release_new(each->version, each->uploaded, each->yanked));
	}
	return g_steal_pointer(&releases);
}

static gboolean newest_upload(Tools *tools, const Manifest *manifest, gint64 *when, GError **error)
{
	Index *index = tools_index(tools);

	if (!index_newest_upload(index, manifest, when, error))
		return FALSE;
	if (*when)
		return TRUE;
	return index_refuse_undated(
		index,
		"upload time for any of these pins, so they have no date; name both "
		"environments, or use an index that gives times",
		error);
}

const Backend pip_backend = {
	.list_releases = list_releases,
	.newest_upload = newest_upload,
	.prepare = pip_prepare,
	.describe = pip_describe,
	.move = pip_move,
	.newest = pip_newest,
};
