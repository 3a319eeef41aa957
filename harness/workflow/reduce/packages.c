#include "workflow/reduce/packages.h"

#include "model/requirement.h"

static void add_loaded(GHashTable *modules, const GPtrArray *outcomes)
{
	for (guint i = 0; i < outcomes->len; i++) {
		for (char **name = ((const Outcome *)outcomes->pdata[i])->loaded; name && *name;
		     name++)
			g_hash_table_add(modules, *name);
	}
}

static gboolean has_any(const Package *package, GHashTable *modules)
{
	for (char **name = package->modules; name && *name; name++) {
		if (g_hash_table_contains(modules, *name))
			return TRUE;
	}
	return FALSE;
}

static void keep_with_needs(GHashTable *kept, const Manifest *described, const Package *package)
{
	if (!package || !g_hash_table_add(kept, package->name))
		return;
	for (guint i = 0; package->dependencies && i < package->dependencies->len; i++) {
		const Requirement *need = package->dependencies->pdata[i];

		keep_with_needs(kept, described, manifest_find(described, KIND_PYPI, need->name));
	}
}

Manifest *packages_narrow(const Original *original, const Manifest *side, const Tried *best,
			  const Tried *twin, GError **error)
{
	g_autoptr(Manifest) described =
		resolver_describe(original->reopened->workspace->resolver, side, error);
	g_autoptr(GHashTable) loaded = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);

	if (!described || manifest_is_conda(side))
		return g_steal_pointer(&described);
	add_loaded(loaded, best->failing);
	add_loaded(loaded, best->passing);
	if (twin) {
		add_loaded(loaded, twin->failing);
		add_loaded(loaded, twin->passing);
	}
	for (guint i = 0; i < described->packages->len; i++) {
		const Package *package = described->packages->pdata[i];

		if (has_any(package, loaded) || cause_blames(original->cause, package))
			keep_with_needs(kept, described, package);
	}

	Manifest *narrow = manifest_copy(described);
	for (guint i = 0; i < described->packages->len; i++) {
		const Package *package = described->packages->pdata[i];

		if (package->kind == KIND_PYPI && !g_hash_table_contains(kept, package->name))
			manifest_remove(narrow, package->kind, package->name);
	}
	return narrow;
}

json_t *packages_list_required(const Tried *best, Sides sides)
{
	g_auto(GStrv) imports = json_to_strv(json_object_get(best->described, "imports"));
	g_autoptr(GHashTable) modules = g_hash_table_new(g_str_hash, g_str_equal);
	json_t *names = json_array();

	for (char **name = imports; *name; name++)
		g_hash_table_add(modules, *name);
	for (guint i = 0; i < sides.failing->packages->len; i++) {
		const Package *package = sides.failing->packages->pdata[i];
		gboolean holds_one = package->provides && package->provides[0];

		if (has_any(package, modules) &&
		    manifest_find(sides.passing, package->kind, package->name))
			json_array_append_new(
				names, json_text(holds_one ? package->provides[0] : package->name));
	}
	return names;
}
