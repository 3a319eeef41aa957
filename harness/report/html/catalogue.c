#include "report/html/catalogue.h"

#include "base/json.h"
#include "model/diff.h"

struct Catalogue {
	GPtrArray *packages; /* Package, by number */
	GHashTable *numbers; /* of each of those */
	GString *manifests;  /* the members of a JSON object */
};

static guint hash_package(const void *key)
{
	const Package *package = key;

	return g_str_hash(package->name) * 31 + g_str_hash(package->version);
}

static gboolean is_same_build(const void *first, const void *second)
{
	const Package *a = first;
	const Package *b = second;

	return package_compare_names(a, b) == 0 && strcmp(a->version, b->version) == 0 &&
	       g_strcmp0(a->source, b->source) == 0 && g_strcmp0(a->build, b->build) == 0 &&
	       g_strcmp0(a->hash, b->hash) == 0;
}

Catalogue *catalogue_new(void)
{
	Catalogue *catalogue = g_new0(Catalogue, 1);

	catalogue->packages = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);
	catalogue->numbers = g_hash_table_new_full(hash_package, is_same_build, NULL, g_free);
	catalogue->manifests = g_string_new(NULL);
	return catalogue;
}

void catalogue_free(Catalogue *catalogue)
{
	if (!catalogue)
		return;
	g_hash_table_unref(catalogue->numbers);
	g_ptr_array_unref(catalogue->packages);
	g_string_free(catalogue->manifests, TRUE);
	g_free(catalogue);
}

/* In decimal. */
static const char *number_of(Catalogue *catalogue, const Package *package)
{
	char *number = g_hash_table_lookup(catalogue->numbers, package);

	if (!number) {
		Package *kept = package_ref(package);

		number = g_strdup_printf("%u", catalogue->packages->len);
		g_ptr_array_add(catalogue->packages, kept);
		g_hash_table_insert(catalogue->numbers, kept, number);
	}
	return number;
}

void catalogue_add(Catalogue *catalogue, const char *key, const Manifest *manifest)
{
	GString *out = catalogue->manifests;
	guint kinds = 0;

	g_string_append_printf(out, "%s\"%s\":{\"kinds\":[", out->len > 0 ? "," : "", key);
	for (PackageKind kind = 0; kind < KIND_COUNT; kind++) {
		if (manifest->recorded[kind] && kind_is_rebuildable(kind))
			g_string_append_printf(out, "%s\"%s\"", kinds++ ? "," : "",
					       kind_name(kind));
	}
	g_string_append(out, "],\"packages\":[");
	for (guint i = 0; i < manifest->packages->len; i++) {
		g_string_append(out, i > 0 ? "," : "");
		g_string_append(out, number_of(catalogue, manifest->packages->pdata[i]));
	}
	g_string_append(out, "]}");
}

static int compare_releases(const void *first, const void *second)
{
	const Package *a = *(Package *const *)first;
	const Package *b = *(Package *const *)second;
	int order = package_compare_names(a, b);

	return order ? order : kind_compare_versions(a->kind, a->version, b->version);
}

static size_t position_of(const Catalogue *catalogue, const Package *package)
{
	return g_ascii_strtoull(g_hash_table_lookup(catalogue->numbers, package), NULL, 10);
}

/* The numbers of the packages before `sorted[at]` from which it is no change; or NULL. */
static json_t *list_alike(const Catalogue *catalogue, const GPtrArray *sorted, guint at)
{
	const Package *package = sorted->pdata[at];
	g_autoptr(json_t) numbers = json_array();

	while (at-- > 0 && package_compare_names(sorted->pdata[at], package) == 0) {
		json_int_t number = (json_int_t)position_of(catalogue, sorted->pdata[at]);

		if (!packages_differ(sorted->pdata[at], package))
			json_array_append_new(numbers, json_integer(number));
	}
	return json_array_size(numbers) > 0 ? g_steal_pointer(&numbers) : NULL;
}

/* Takes `alike`. */
static json_t *package_json(const Package *package, guint rank, json_t *alike)
{
	json_t *json = json_pack("{s:s, s:o, s:o, s:i, s:o*}", "kind", kind_name(package->kind),
				 "name", json_text(package->name), "version",
				 json_text(package->version), "rank", (int)rank, "alike", alike);

	json_set_if_known(json, "source", package->source);
	json_set_if_known(json, "build", package->build);
	json_set_if_known(json, "hash", package->hash);
	return json;
}

static json_t *packages_json(const Catalogue *catalogue)
{
	g_autoptr(GPtrArray) sorted = g_ptr_array_new();
	json_t *list = json_array();
	guint rank = 0;

	g_ptr_array_extend(sorted, catalogue->packages, NULL, NULL);
	g_ptr_array_sort(sorted, compare_releases);
	for (guint i = 0; i < sorted->len; i++)
		json_array_append_new(list, json_null());
	for (guint i = 0; i < sorted->len; i++) {
		void *const *entry = &sorted->pdata[i];

		rank += i > 0 &&
			compare_releases((const void *)(entry - 1), (const void *)entry) != 0;
		json_array_set_new(list, position_of(catalogue, *entry),
				   package_json(*entry, rank, list_alike(catalogue, sorted, i)));
	}
	return list;
}

void catalogue_append_json(const Catalogue *catalogue, GString *out)
{
	g_autoptr(json_t) packages = packages_json(catalogue);
	g_autofree char *text = json_to_text(packages, JSON_COMPACT);

	g_string_append_printf(out, "{\"manifests\":{%s},\"packages\":%s}",
			       catalogue->manifests->str, text);
}
