#include "resolve/pip/kept_builds.h"

#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "base/walk.h"
#include "model/version.h"

/* Beside the wheel, and written last: for each tool, the release used and the newest allowed. */
#define RECORD "tools.json"

/*
 * A kept wheel serves any limit from the release that built it up to the newest that was allowed
 * then, since each of those limits picks the same release.
 */
static gboolean serves(const char *used, const char *allowed, const Package *limit)
{
	return !limit || (version_compare(used, limit->version) <= 0 &&
			  version_compare(limit->version, allowed) <= 0);
}

/* The tools in a record; NULL if the limits of the manifest would pick others. */
static Manifest *read_tools(const char *path, const Manifest *manifest)
{
	g_autoptr(json_t) record = json_load_file(path, 0, NULL);
	g_autoptr(Manifest) tools = manifest_new();
	const char *name, *used, *allowed;
	json_t *entry;

	json_object_foreach (record, name, entry) {
		const Package *limit = manifest ? manifest_find(manifest, KIND_BUILD, name) : NULL;

		if (json_unpack(entry, "[ss]", &used, &allowed) != 0 ||
		    !serves(used, allowed, limit))
			return NULL;
		manifest_put(tools, package_new(KIND_BUILD, name, used));
	}
	return record ? g_steal_pointer(&tools) : NULL;
}

char *kept_builds_find(const char *folder, const Manifest *manifest, Manifest **used)
{
	g_auto(GStrv) wheels = walk_matches(folder, "*/*.whl");

	for (char **wheel = wheels; *wheel; wheel++) {
		g_autofree char *record = file_beside(*wheel, RECORD);

		*used = read_tools(record, manifest);
		if (*used)
			return g_canonicalize_filename(*wheel, NULL);
	}
	return NULL;
}

static char *write_record(const Manifest *used, const Manifest *allowed)
{
	g_autoptr(json_t) record = json_object();

	for (guint i = 0; i < used->packages->len; i++) {
		const Package *tool = used->packages->pdata[i];
		const Package *limit = manifest_find(allowed, KIND_BUILD, tool->name);

		json_object_set_new(
			record, tool->name,
			json_pack("[ss]", tool->version, (limit ? limit : tool)->version));
	}
	return json_to_text(record, JSON_COMPACT);
}

char *kept_builds_add(const char *folder, const char *wheel, const Manifest *used,
		      const Manifest *allowed, GError **error)
{
	g_autofree char *text = write_record(used, allowed);
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
	g_autofree char *name = g_path_get_basename(wheel);
	g_autofree char *path = g_strdup_printf("%s/%.16s/%s", folder, hash, name);
	g_autofree char *record = file_beside(path, RECORD);

	/* Builds are not reproducible, so the first one stays. */
	gboolean is_kept =
		g_file_test(record, G_FILE_TEST_EXISTS) && g_file_test(path, G_FILE_TEST_EXISTS);
	if (!is_kept && (!file_copy(wheel, path, error) || !file_write(record, text, -1, error)))
		return NULL;
	return g_canonicalize_filename(path, NULL);
}
