#include "capture/conda.h"

#include "capture/files.h"
#include "formats/environments/conda_record.h"

static void claim(CondaMeta *meta, const char *path, const json_t *size)
{
	const char *site = path ? strstr(path, "site-packages/") : NULL;

	if (!site)
		return;

	const char *top = strchr(site, '/') + 1;
	g_autofree char *name = g_strndup(top, strcspn(top, "/"));
	gboolean sizes_installer = size && g_str_equal(top + strlen(name), "/INSTALLER");

	if (!g_str_has_suffix(name, "-info") ||
	    (!sizes_installer && g_hash_table_contains(meta, name)))
		return;

	gboolean too_short = sizes_installer && json_integer_value(size) < (int)strlen("conda");
	g_hash_table_insert(meta, g_steal_pointer(&name), GINT_TO_POINTER(too_short));
}

static void add_record(CondaMeta *meta, Manifest *manifest, const FileTree *tree, const char *path)
{
	g_autofree char *text = files_read(tree, path, NULL);
	g_autoptr(json_t) record = text ? json_loads(text, 0, NULL) : NULL;
	Package *package = conda_record_read(record);

	if (!package) {
		manifest_note(manifest,
			      "left out %s, which has no readable name, version and build", path);
		return;
	}

	const Package *twin = manifest_find(manifest, KIND_CONDA, package->name);
	if (twin)
		manifest_note(manifest, "%s has two records in conda-meta; recorded %s, and not %s",
			      twin->name, package->version, twin->version);
	manifest_put(manifest, package);

	const json_t *files = json_object_get(record, "files");
	const json_t *details = json_object_get(json_object_get(record, "paths_data"), "paths");
	for (size_t i = 0; i < json_array_size(files); i++)
		claim(meta, json_string_value(json_array_get(files, i)), NULL);
	for (size_t i = 0; i < json_array_size(details); i++) {
		const json_t *file = json_array_get(details, i);

		claim(meta, json_get_text(file, "_path"), json_object_get(file, "size_in_bytes"));
	}
}

CondaMeta *conda_meta_capture(Manifest *manifest, const FileTree *tree, const char *prefix)
{
	CondaMeta *meta = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree char *folder = g_build_filename(prefix, "conda-meta", NULL);
	g_auto(GStrv) names = files_list(tree, folder);

	for (char **name = names; *name; name++) {
		g_autofree char *path = g_build_filename(folder, *name, NULL);

		if (g_str_has_suffix(*name, ".json"))
			add_record(meta, manifest, tree, path);
	}
	return meta;
}

Manifest *conda_meta_read(const char *prefix)
{
	Manifest *manifest = manifest_new();

	g_hash_table_unref(conda_meta_capture(manifest, NULL, prefix));
	return manifest;
}

gboolean conda_meta_owns(CondaMeta *meta, const FileTree *tree, const char *path)
{
	g_autofree char *name = g_path_get_basename(path);
	void *came_saying_pip;

	if (!g_hash_table_lookup_extended(meta, name, NULL, &came_saying_pip))
		return FALSE;

	g_autofree char *installer = files_read(tree, path, "INSTALLER");
	/* pip may have put its own build of that version there, but some packages say "pip" too. */
	return came_saying_pip ||
	       (g_strcmp0(installer, "pip") != 0 && g_strcmp0(installer, "uv") != 0);
}
