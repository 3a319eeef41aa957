#include "pool/overlap.h"

#include "pool/installed.h"

static void overlap_free(void *data)
{
	Overlap *overlap = data;

	g_free(overlap->covered);
	g_free(overlap->on_top);
	g_free(overlap->module);
	g_free(overlap);
}

GPtrArray *overlap_list_new(void)
{
	return g_ptr_array_new_with_free_func(overlap_free);
}

static gboolean is_shared_code(const Installed *a, const Installed *b, const char *path)
{
	const char *hash = g_hash_table_lookup(b->files, path);

	if (!hash || *path == '.' || installed_is_stray(path))
		return FALSE;
	/* Every wheel of an old namespace, such as nvidia's, has the same one. */
	if (g_str_has_suffix(path, "/__init__.py"))
		return strcmp(hash, g_hash_table_lookup(a->files, path)) != 0;
	return g_str_has_suffix(path, ".py") || g_str_has_suffix(path, ".so") ||
	       strstr(path, ".so.");
}

static void add_overlap(GPtrArray *overlaps, const Installed *covered, const Installed *on_top)
{
	const char *first = NULL;
	GHashTableIter files;
	void *path;

	g_hash_table_iter_init(&files, covered->files);
	while (g_hash_table_iter_next(&files, &path, NULL)) {
		if (is_shared_code(covered, on_top, path) && (!first || strcmp(path, first) < 0))
			first = path;
	}
	if (!first)
		return;

	Overlap *overlap = g_new(Overlap, 1);

	overlap->covered = g_strdup(covered->name);
	overlap->on_top = g_strdup(on_top->name);
	overlap->module = g_strndup(first, strcspn(first, "./"));
	g_ptr_array_add(overlaps, overlap);
}

void overlaps_find(GPtrArray *overlaps, const Lease *lease, const char *const *names)
{
	g_autofree char *site_packages = lease_site_packages(lease);
	g_autoptr(GPtrArray) list = installed_list(site_packages);

	for (guint i = 0; i < list->len; i++) {
		Installed *on_top = list->pdata[i];

		installed_read_files(on_top);
		for (guint j = 0; j < i; j++) {
			const Installed *covered = list->pdata[j];

			if (g_strv_contains(names, covered->name) ||
			    g_strv_contains(names, on_top->name))
				add_overlap(overlaps, covered, on_top);
		}
	}
}
