#include "formats/environments/package_set.h"

static int compare(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
	return package_compare_names(a, b);
}

GTree *package_set_new(void)
{
	return g_tree_new_full(compare, NULL, (GDestroyNotify)package_unref, NULL);
}

void package_set_add(GTree *set, Package *package)
{
	g_tree_replace(set, package, package);
}

const Package *package_set_find(GTree *set, PackageKind kind, const char *name)
{
	const Package wanted = { .kind = kind, .name = (char *)name };

	return g_tree_lookup(set, &wanted);
}

void package_set_put_all(GTree *set, Manifest *manifest)
{
	for (GTreeNode *node = g_tree_node_first(set); node; node = g_tree_node_next(node))
		manifest_put(manifest, package_ref(g_tree_node_value(node)));
}
