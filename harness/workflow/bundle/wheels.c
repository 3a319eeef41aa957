#include "workflow/bundle/wheels.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text_order.h"
#include "formats/archives/bundle_contents.h"
#include "formats/records/manifest_json.h"
#include "model/version.h"
#include "pool/pip/wheels.h"
#include "pool/pool.h"

/* A wheel from a URL can have the name of another from the index. */
static char *member_path(const Wheel *wheel)
{
	g_autofree char *name = g_path_get_basename(wheel->path);
	const char *source = wheel->pin->source;

	if (!source)
		return g_strconcat("wheels/", name, NULL);

	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source, -1);
	return g_strdup_printf("wheels/url-%.12s/%s", hash, name);
}

static void add_wheel(BundleWriter *writer, const Wheel *wheel, json_t *list)
{
	g_autofree char *path = member_path(wheel);

	if (bundle_has(writer, path))
		return;
	bundle_add_file(writer, path, wheel->path);
	json_array_append_new(list, json_pack("{s:s, s:o, s:s*}", "name", wheel->pin->name, "path",
					      json_text(path), "source", wheel->pin->source));
}

static void note_missing(const Manifest *manifest, GPtrArray *notes)
{
	const char *general = pool_bundle_note(manifest);

	if (general)
		texts_add_once(notes, general);
	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		if (package->origin != ORIGIN_VCS)
			continue;

		g_autofree char *note = g_strdup_printf("%s is not in the bundle, so a replay "
							"needs its repository and its build tools",
							package->name);
		texts_add_once(notes, note);
	}
}

json_t *bundle_add_wheels(BundleWriter *writer, Tools *tools, const GPtrArray *manifests,
			  GPtrArray *notes, GError **error)
{
	g_autoptr(json_t) list = json_array();

	for (guint i = 0; i < manifests->len; i++) {
		g_autoptr(GPtrArray) wheels = wheels_fetch(tools, manifests->pdata[i], error);

		if (!wheels)
			return NULL;
		for (guint j = 0; j < wheels->len; j++)
			add_wheel(writer, wheels->pdata[j], list);
		note_missing(manifests->pdata[i], notes);
	}
	return g_steal_pointer(&list);
}

/* NULL unless the entry is sound. */
static char *url_of(const json_t *wheel, const char *folder)
{
	const char *name = json_get_text(wheel, "name");
	const char *path = json_get_text(wheel, "path");

	if (!name || !name_is_valid(name) || !path || !bundle_path_is_safe(path))
		return NULL;

	g_autofree char *file = g_build_filename(folder, path, NULL);
	g_autofree char *escaped = g_uri_escape_string(file, "/", FALSE);
	return g_strconcat("file://", escaped, NULL);
}

static gboolean write_pages(GHashTable *pages, const char *index, GError **error)
{
	g_autoptr(GList) names = g_hash_table_get_keys(pages);

	for (const GList *name = names; name; name = name->next) {
		g_autofree char *path = g_build_filename(index, name->data, "index.html", NULL);

		if (!file_write(path, g_hash_table_lookup(pages, name->data), -1, error))
			return FALSE;
	}
	return file_make_folder(index, error);
}

char *bundle_index_wheels(const json_t *wheels, const char *folder, GError **error)
{
	g_autoptr(GHashTable) pages =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autofree char *index = g_build_filename(folder, "index", NULL);

	for (size_t i = 0; i < json_array_size(wheels); i++) {
		const json_t *wheel = json_array_get(wheels, i);
		g_autofree char *url = url_of(wheel, folder);

		if (!url) {
			error_refuse(error,
				     "a wheel must have a name and a path inside the bundle");
			return NULL;
		}
		if (json_get_text(wheel, "source"))
			continue;

		char *name = name_normalise(json_get_text(wheel, "name"));
		const char *links = g_hash_table_lookup(pages, name);
		g_hash_table_insert(pages, name,
				    g_strdup_printf("%s<a href=\"%s\">%s</a>\n", links ? links : "",
						    url, strrchr(url, '/') + 1));
	}
	return write_pages(pages, index, error) ? g_steal_pointer(&index) : NULL;
}

gboolean bundle_redirect_pins(const json_t *wheels, const char *folder, const char *path,
			      GError **error)
{
	g_autofree char *text = file_read_text(path, error);
	g_autoptr(Manifest) manifest = text ? manifest_from_text(text, path, error) : NULL;

	if (!manifest)
		return FALSE;
	for (size_t i = 0; i < json_array_size(wheels); i++) {
		const json_t *wheel = json_array_get(wheels, i);
		const Package *pin =
			manifest_find(manifest, KIND_PYPI, json_get_text(wheel, "name"));

		if (!pin || !pin->source ||
		    g_strcmp0(pin->source, json_get_text(wheel, "source")) != 0)
			continue;

		Package *local = package_copy(pin);
		g_free(local->source);
		local->source = url_of(wheel, folder);
		manifest_put(manifest, local);
	}

	g_autofree char *redirected = manifest_to_text(manifest);
	return file_write(path, redirected, -1, error);
}
