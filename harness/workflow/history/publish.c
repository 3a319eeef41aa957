#include "workflow/history/publish.h"

#include "base/error.h"
#include "base/file.h"
#include "formats/records/manifest_json.h"
#include "report/html/page.h"
#include "store/export.h"
#include "store/nights.h"
#include "workflow/case/corpus.h"
#include "workflow/case/known.h"
#include "workflow/history/history.h"

#include <errno.h>
#include <stdio.h>

#define MEGABYTE ((gint64)1000 * 1000)

typedef struct {
	ExportLimits export;
	guint bisections;
} Limits;

static const Limits folder_limits = { .export = { .log_bytes = 32 * MEGABYTE } };
static const Limits single_limits = { { .runs = 30, .log_bytes = 4 * MEGABYTE }, .bisections = 10 };

static void page_bisection_free(PageBisection *bisection)
{
	bisection_free(bisection->result);
	g_free(bisection);
}

/* Sets `night` to NULL if none has finished. */
static gboolean load_last_night(Store *store, Night **night, GError **error)
{
	g_autoptr(GArray) last = store_export_keys(store, "last_night", error);

	if (!last || last->len == 0)
		return last != NULL;
	*night = history_load_night(store, g_array_index(last, gint64, 0), error);
	return *night != NULL;
}

static gboolean night_rests_on(const Night *night, gint64 bisection)
{
	for (guint i = 0; night && i < night->results->len; i++) {
		if (((const NightResult *)night->results->pdata[i])->bisection == bisection)
			return TRUE;
	}
	return FALSE;
}

static void add_stored(Store *store, GPtrArray *shown, const StoredBisection *stored,
		       gboolean superseded, guint *unreadable)
{
	Bisection *result = history_read_bisection(store, stored->id, stored->result, NULL);

	if (!result) {
		++*unreadable;
		return;
	}

	PageBisection *bisection = g_new(PageBisection, 1);

	*bisection = (PageBisection){ result, stored->started, superseded };
	g_ptr_array_add(shown, bisection);
}

/* The newest `limit` that finished, or all for 0, and those that the night rests on, if any. */
static GPtrArray *load_bisections(Store *store, guint limit, PageContents *contents, GError **error)
{
	g_autoptr(GPtrArray) stored = store_list_bisections(store, NULL, error);

	if (!stored)
		return NULL;

	g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *shown = g_ptr_array_new_with_free_func((GDestroyNotify)page_bisection_free);

	for (guint i = 0; i < stored->len; i++) {
		const StoredBisection *each = stored->pdata[i];

		if (!each->result)
			continue;
		if (limit > 0 && shown->len >= limit &&
		    !night_rests_on(contents->news.night, each->id))
			contents->omitted_bisections++;
		else
			add_stored(store, shown, each, !g_hash_table_add(keys, each->key),
				   &contents->unreadable_bisections);
	}
	return shown;
}

static const struct table_part {
	const char *kind;
	const char *keys; /* the query that lists them */
	const char *queries[3];
} table_parts[] = {
	{ "run", "runs", { "run_columns", "run_cells" } },
	{ "case", "cases", { "case_history", "case_revisions" } },
	{ "texts", "cases", { "case_texts" } },
	{ "tests", "suites", { "suite_tests", "suite_spans" } },
};

static gboolean put_table_parts(Store *store, PageWriter *writer, const struct table_part *part,
				GError **error)
{
	g_autoptr(GArray) keys = store_export_keys(store, part->keys, error);

	for (guint i = 0; keys && i < keys->len; i++) {
		gint64 key = g_array_index(keys, gint64, i);
		g_autofree char *tables = store_export_tables(store, part->queries, key, error);

		if (!tables || !page_put_tables(writer, part->kind, key, tables, error))
			return FALSE;
	}
	return keys != NULL;
}

/* One at a time, since those of a year take tens of megabytes. It skips any that is damaged. */
static gboolean read_manifests(Store *store, Catalogue *catalogue, GError **error)
{
	g_autoptr(GArray) ids = store_export_keys(store, "manifests", error);

	for (guint i = 0; ids && i < ids->len; i++) {
		gint64 id = g_array_index(ids, gint64, i);
		g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT, id);
		g_autofree char *text = NULL;

		if (!store_export_manifest(store, id, &text, error))
			return FALSE;

		g_autoptr(Manifest) manifest = text ? manifest_from_text(text, key, NULL) : NULL;
		if (manifest)
			catalogue_add(catalogue, key, manifest);
	}
	return ids != NULL;
}

static gboolean put_bisections(Store *store, PageWriter *writer, const GPtrArray *shown,
			       GError **error)
{
	for (guint i = 0; i < shown->len; i++) {
		const Bisection *bisection = ((const PageBisection *)shown->pdata[i])->result;
		g_autoptr(BisectionRecord) record = history_load_record(store, bisection, error);

		if (!record || !page_put_bisection(writer, bisection, record, error))
			return FALSE;
	}
	return TRUE;
}

/* A case that cannot be read is `lastgood case check`'s business, and costs only this view. */
static gboolean put_known(PageWriter *writer, GError **error)
{
	g_autoptr(GPtrArray) cases = corpus_list_known(NULL);
	g_autoptr(json_t) known = cases ? known_by_framework(cases) : NULL;

	return !known || page_put_known(writer, known, error);
}

static gboolean put_parts(Store *store, PageWriter *writer, const GPtrArray *bisections,
			  GError **error)
{
	static const char *const of_environments[] = { "environments", NULL };
	static const char *const of_index[] = { "runs", "counts", "revisions", "suite_nights",
						NULL };

	for (size_t i = 0; i < G_N_ELEMENTS(table_parts); i++) {
		if (!put_table_parts(store, writer, &table_parts[i], error))
			return FALSE;
	}
	if (!read_manifests(store, writer->catalogue, error) ||
	    !put_bisections(store, writer, bisections, error) || !put_known(writer, error))
		return FALSE;

	g_autofree char *environments = store_export_tables(store, of_environments, 0, error);
	if (!environments || !page_put_environments(writer, environments, error))
		return FALSE;

	g_autofree char *index = store_export_tables(store, of_index, 0, error);
	if (index)
		page_put_index(writer, index, bisections);
	return index != NULL;
}

static char *render(Store *store, const char *folder, guint most_bisections, PageCounts *counts,
		    GError **error)
{
	g_autoptr(Night) night = NULL;
	g_autoptr(GPtrArray) grids = store_load_latest_grids(store, error);

	if (!grids || !load_last_night(store, &night, error))
		return NULL;

	g_autofree char *here = g_get_current_dir();
	g_autofree char *project = g_path_get_basename(here);
	PageContents contents = { .project = project, .news = { .night = night, .grids = grids } };
	g_autoptr(GPtrArray) bisections = load_bisections(store, most_bisections, &contents, error);
	g_autoptr(GArray) runs = bisections ? store_export_keys(store, "runs", error) : NULL;
	g_autoptr(GArray) omitted = runs ? store_export_keys(store, "omitted_runs", error) : NULL;

	if (!omitted)
		return NULL;
	contents.news.bisections = bisections;
	contents.omitted_runs = omitted->len;
	*counts = (PageCounts){ runs->len, bisections->len };

	PageWriter writer = page_begin(&contents, folder);
	gboolean written = put_parts(store, &writer, bisections, error);
	g_autofree char *html = page_finish(&writer);

	return written ? g_steal_pointer(&html) : NULL;
}

/* Without a folder the page holds its parts itself, and so keeps less of the past. */
static char *page_render(Store *store, const char *parts_folder, PageCounts *counts, GError **error)
{
	const Limits *limits = parts_folder ? &folder_limits : &single_limits;

	if (!store_begin_export(store, limits->export, error))
		return NULL;

	char *page = render(store, parts_folder, limits->bisections, counts, error);

	store_end_export(store);
	return page;
}

static gboolean replace_folder(const char *folder, const char *draft, GError **error)
{
	if (!file_remove_tree(folder, error))
		return FALSE;
	if (rename(draft, folder) == 0)
		return TRUE;
	return error_infrastructure(error, "cannot write %s: %s", folder, g_strerror(errno));
}

/* The parts of the last report stay until all the new ones are there. */
static char *render_beside(Store *store, const char *path, PageCounts *counts, GError **error)
{
	g_autofree char *parent = g_path_get_dirname(path);
	g_autofree char *folder = g_build_filename(parent, PAGE_PARTS_FOLDER, NULL);
	g_autofree char *draft = g_strconcat(folder, ".new", NULL);

	if (!file_make_folder(parent, error) || !file_remove_tree(draft, error))
		return NULL;

	g_autofree char *page = page_render(store, draft, counts, error);

	if (page && replace_folder(folder, draft, error))
		return g_steal_pointer(&page);
	file_remove_tree(draft, NULL);
	return NULL;
}

gboolean publish_page(Workspace *workspace, const char *path, gboolean single, PageCounts *counts,
		      GError **error)
{
	Store *store = workspace_store(workspace, error);

	if (!store)
		return FALSE;

	g_autofree char *page = single ? page_render(store, NULL, counts, error)
				       : render_beside(store, path, counts, error);

	return page && file_write(path, page, -1, error);
}
