#include "report/html/page.h"

#include "report/html/data.h"
#include "report/html/summary.h"
#include "report/phrase.h"
#include "store/export.h"
#include "store/grid.h"
#include "store/nights.h"

#define WEB "report/html/web/"
#define MEGABYTE ((gint64)1000 * 1000)

typedef struct {
	ExportLimits export;
	guint bisections;
} Limits;

static const Limits folder_limits = { .export = { .log_bytes = 32 * MEGABYTE } };
static const Limits single_limits = { { .runs = 30, .log_bytes = 4 * MEGABYTE }, .bisections = 10 };

void page_free(Page *page)
{
	if (!page)
		return;
	g_free(page->html);
	g_free(page);
}

/* As a content security policy names the one script that may run, and load others. */
static char *script_digest(void)
{
	g_autofree char *script = html_join_assets(WEB, ".js");
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	guint8 digest[32];
	gsize size = sizeof(digest);

	g_checksum_update(checksum, (const guchar *)script, -1);
	g_checksum_get_digest(checksum, digest, &size);
	return g_base64_encode(digest, size);
}

static void add_head(Html *html, const char *project)
{
	g_autofree char *digest = script_digest();

	html_add(html,
		 "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
		 "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		 "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
		 "base-uri 'none'; img-src data:; style-src 'unsafe-inline'; "
		 "script-src 'sha256-%s' 'strict-dynamic'\">\n"
		 "<link rel=\"icon\" href=\"data:,\">\n<title>%s · lastgood</title>\n<style>\n",
		 digest, project);
	html_add_assets(html, WEB, ".css");
	html_add(html, "</style>\n</head>\n");
}

static void add_footer(Html *html, const PageData *data, guint omitted_runs)
{
	const PageBisections *bisections = data->bisections;

	html_add(html, "<footer>Written by <code>lastgood report</code>, ");
	html_add_time(html, data->written);
	html_add(html, ".");
	if (omitted_runs + bisections->omitted > 0)
		html_add(html,
			 " To stay small, this file leaves out %u older run%s and %u bisection%s.",
			 omitted_runs, phrase_plural(omitted_runs), bisections->omitted,
			 phrase_plural(bisections->omitted));
	if (bisections->unreadable > 0)
		html_add(html, " It could not read %u stored bisection%s.", bisections->unreadable,
			 phrase_plural(bisections->unreadable));
	html_add(html, "</footer>\n");
}

static void add_body(Html *html, const char *project, const PageNews *news)
{
	html_add(html,
		 "<body>\n<header class=\"masthead\"><div><a class=\"brand\" "
		 "href=\"#/\">lastgood</a>"
		 "<span class=\"project\">%s</span></div></header>\n"
		 "<main>\n<div id=\"summary\">\n",
		 project);
	page_add_summary(html, news);
	html_add(html, "</div>\n<noscript><p class=\"notice\">The grid, the histories and the logs "
		       "need JavaScript.</p></noscript>\n</main>\n");
}

/* Sets `night` to NULL if none has finished. */
static gboolean load_last_night(Store *store, Night **night, GError **error)
{
	g_autoptr(GArray) last = store_export_keys(store, "last_night", error);

	if (!last || last->len == 0)
		return last != NULL;
	*night = store_load_night(store, g_array_index(last, gint64, 0), error);
	return *night != NULL;
}

static Page *render(Store *store, const char *project, const char *folder, guint most_bisections,
		    GError **error)
{
	g_autoptr(Night) night = NULL;
	g_autoptr(GPtrArray) grids = store_load_latest_grids(store, error);

	if (!grids || !load_last_night(store, &night, error))
		return NULL;

	g_autoptr(PageBisections) bisections =
		page_bisections_load(store, most_bisections, night, error);
	g_autoptr(GArray) runs = bisections ? store_export_keys(store, "runs", error) : NULL;
	g_autoptr(GArray) omitted = runs ? store_export_keys(store, "omitted_runs", error) : NULL;

	if (!omitted)
		return NULL;

	Html *html = html_new();
	const PageData data = { store, bisections, g_get_real_time() / G_USEC_PER_SEC, html,
				folder };
	g_autoptr(Page) page = g_new0(Page, 1);

	add_head(html, project);
	add_body(html, project, &(PageNews){ night, grids, bisections->shown });
	add_footer(html, &data, omitted->len);

	gboolean written = page_write_data(&data, error);

	html_add(html, "<script type=\"module\">");
	html_add_assets(html, WEB, ".js");
	html_add(html, "</script>\n</body>\n</html>\n");
	*page = (Page){ html_finish(html), runs->len, bisections->shown->len };
	return written ? g_steal_pointer(&page) : NULL;
}

Page *page_render(Store *store, const char *project, const char *parts_folder, GError **error)
{
	const Limits *limits = parts_folder ? &folder_limits : &single_limits;

	if (!store_begin_export(store, limits->export, error))
		return NULL;

	Page *page = render(store, project, parts_folder, limits->bisections, error);

	store_end_export(store);
	return page;
}
