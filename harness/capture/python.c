#include "capture/capture.h"

#include "capture/conda.h"
#include "capture/distribution.h"
#include "capture/files.h"

/* Of two that have one name, the first counts, as it does for an import. */
static void add_distribution(Manifest *manifest, const Layout *layout, const char *path)
{
	g_autoptr(Package) package = distribution_read(layout, path);

	if (!package) {
		manifest_note(manifest, "left out %s, which has no readable name and version",
			      path);
		return;
	}

	const Package *first = manifest_find(manifest, KIND_PYPI, package->name);
	if (!first)
		manifest_put(manifest, g_steal_pointer(&package));
	else if (!g_str_equal(first->version, package->version))
		manifest_note(manifest, "%s is installed twice; recorded %s, and not %s in %s",
			      first->name, first->version, package->version, path);
}

static void add_folder(Manifest *manifest, const Layout *layout, CondaMeta *conda,
		       const char *folder)
{
	static const char *const suffixes[] = { ".dist-info", ".egg-info", "EGG-INFO" };
	g_auto(GStrv) names = files_list(layout->tree, folder);

	for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
		for (char **name = names; *name; name++) {
			/* pip renames what it is removing to "~ame", and may leave that behind. */
			if (!g_str_has_suffix(*name, suffixes[i]) || **name == '~')
				continue;

			g_autofree char *path = g_build_filename(folder, *name, NULL);
			if (!conda_meta_owns(conda, layout->tree, path))
				add_distribution(manifest, layout, path);
		}
	}
}

void capture_layout(Manifest *manifest, const Layout *layout)
{
	Package *package = package_new(KIND_PYTHON, "python", layout->version);

	package->build = g_strdup(layout->implementation);
	manifest_put(manifest, package);
	manifest->recorded[KIND_PYPI] = TRUE;

	g_autoptr(CondaMeta) conda = conda_meta_capture(manifest, layout->tree, layout->prefix);
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	for (char **folder = layout->folders; *folder; folder++) {
		if (g_hash_table_add(seen, *folder))
			add_folder(manifest, layout, conda, *folder);
	}
}

Manifest *capture_python(const Context *context, const char *python, GError **error)
{
	g_autoptr(Layout) layout = layout_inspect(context, python, error);

	if (!layout)
		return NULL;

	Manifest *manifest = manifest_new();

	capture_layout(manifest, layout);
	return manifest;
}
