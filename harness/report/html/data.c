#include "report/html/data.h"

#include "base/file.h"
#include "base/json.h"
#include "formats/records/manifest_json.h"
#include "report/html/bisection_json.h"
#include "report/html/page.h"
#include "store/export.h"

/* A browser runs scripts from file://, but fetches nothing. */
static gboolean put_part(const PageData *data, const char *name, const char *json, GError **error)
{
	if (!data->folder) {
		html_add_data(data->html, name, json);
		return TRUE;
	}

	g_autofree char *path = g_strconcat(data->folder, "/", name, ".js", NULL);
	g_autofree char *script = g_strconcat("lastgoodPart(\"", name, "\",", json, ");\n", NULL);

	return file_write(path, script, -1, error);
}

static gboolean put_numbered_part(const PageData *data, const char *kind, gint64 number,
				  const char *json, GError **error)
{
	g_autofree char *name = g_strdup_printf("%s-%" G_GINT64_FORMAT, kind, number);

	return put_part(data, name, json, error);
}

/* Opens a JSON object, with the table of each query under its name. */
static GString *export_tables(Store *store, const char *const *queries, gint64 key, GError **error)
{
	g_autoptr(GString) out = g_string_new("{");

	for (size_t i = 0; queries[i]; i++) {
		g_string_append_printf(out, "%s\"%s\":", i > 0 ? "," : "", queries[i]);
		if (!store_export_table(store, queries[i], key, out, error))
			return NULL;
	}
	return g_steal_pointer(&out);
}

static const struct {
	const char *kind;
	const char *keys; /* the query that lists them */
	const char *queries[3];
} table_parts[] = {
	{ "run", "runs", { "run_columns", "run_cells" } },
	{ "case", "cases", { "case_history", "case_revisions" } },
	{ "texts", "cases", { "case_texts" } },
};

static gboolean put_table_parts(const PageData *data, size_t which, GError **error)
{
	g_autoptr(GArray) keys = store_export_keys(data->store, table_parts[which].keys, error);

	for (guint i = 0; keys && i < keys->len; i++) {
		gint64 key = g_array_index(keys, gint64, i);
		g_autoptr(GString) out =
			export_tables(data->store, table_parts[which].queries, key, error);

		if (!out || !put_numbered_part(data, table_parts[which].kind, key,
					       g_string_append_c(out, '}')->str, error))
			return FALSE;
	}
	return keys != NULL;
}

static gboolean put_bisection(const PageData *data, const Bisection *bisection,
			      Catalogue *catalogue, GError **error)
{
	g_autoptr(json_t) part = page_bisection_part(data->store, bisection, catalogue);
	g_autofree char *text = json_to_text(part, JSON_COMPACT);

	return put_numbered_part(data, "bisection", bisection->id, text, error);
}

typedef struct {
	Store *store; /* its own */
	const GArray *ids;
	Catalogue *catalogue;
	GError *error;
} ManifestReader;

/* One at a time, since those of a year take tens of megabytes. It skips any that is damaged. */
static void *read_manifests(void *data)
{
	ManifestReader *reader = data;

	for (guint i = 0; i < reader->ids->len; i++) {
		gint64 id = g_array_index(reader->ids, gint64, i);
		g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT, id);
		g_autofree char *text = NULL;

		if (!store_export_manifest(reader->store, id, &text, &reader->error))
			break;

		g_autoptr(Manifest) manifest = text ? manifest_from_text(text, key, NULL) : NULL;
		if (manifest)
			catalogue_add(reader->catalogue, key, manifest);
	}
	return NULL;
}

/* Each is about half of the work, so they go side by side. */
static gboolean put_tables_and_read_manifests(const PageData *data, Catalogue *catalogue,
					      GError **error)
{
	g_autoptr(GArray) ids = store_export_keys(data->store, "manifests", error);
	g_autoptr(Store) second = ids ? store_open_again(data->store, error) : NULL;
	ManifestReader reader = { .store = second, .ids = ids, .catalogue = catalogue };
	gboolean written = TRUE;

	if (!second)
		return FALSE;

	GThread *thread = g_thread_new("manifests", read_manifests, &reader);

	for (size_t i = 0; written && i < G_N_ELEMENTS(table_parts); i++)
		written = put_table_parts(data, i, error);
	g_thread_join(thread);
	if (!reader.error)
		return written;
	g_propagate_error(written ? error : NULL, reader.error);
	return FALSE;
}

static gboolean put_environments(const PageData *data, Catalogue *catalogue, GError **error)
{
	static const char *const queries[] = { "environments", NULL };
	g_autoptr(GString) out = export_tables(data->store, queries, 0, error);

	if (!out)
		return FALSE;
	g_string_append(out, ",\"catalogue\":");
	catalogue_append_json(catalogue, out);
	return put_part(data, "environments", g_string_append_c(out, '}')->str, error);
}

static gboolean put_index(const PageData *data, GError **error)
{
	static const char *const queries[] = { "runs", "counts", "revisions", NULL };
	g_autoptr(GString) out = export_tables(data->store, queries, 0, error);
	g_autoptr(json_t) bisections = json_array();

	if (!out)
		return FALSE;
	for (guint i = 0; i < data->bisections->shown->len; i++)
		json_array_append_new(bisections,
				      page_bisection_entry(data->bisections->shown->pdata[i]));

	g_autofree char *text = json_to_text(bisections, JSON_COMPACT);
	g_string_append_printf(
		out, ",\"bisections\":%s,\"folder\":\"%s\",\"written\":%" G_GINT64_FORMAT "}", text,
		PAGE_PARTS_FOLDER, data->written);
	html_add_data(data->html, "index", out->str);
	return TRUE;
}

gboolean page_write_data(const PageData *data, GError **error)
{
	const GPtrArray *bisections = data->bisections->shown;
	g_autoptr(Catalogue) catalogue = catalogue_new();

	if (!put_tables_and_read_manifests(data, catalogue, error))
		return FALSE;
	for (guint i = 0; i < bisections->len; i++) {
		const PageBisection *each = bisections->pdata[i];

		if (!put_bisection(data, each->result, catalogue, error))
			return FALSE;
	}
	return put_environments(data, catalogue, error) && put_index(data, error);
}
