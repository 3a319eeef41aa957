#include "report/html/page.h"

#include "report/phrase.h"

/* As a content security policy names the one script that may run, and load others. */
static char *script_digest(void)
{
	g_autofree char *script = html_join_assets(".js");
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
	html_add_assets(html, ".css");
	html_add(html, "</style>\n</head>\n");
}

static void add_footer(Html *html, const PageContents *contents, gint64 written)
{
	guint runs = contents->omitted_runs;
	guint bisections = contents->omitted_bisections;
	guint unreadable = contents->unreadable_bisections;

	html_add(html, "<footer>Written by <code>lastgood report</code>, ");
	html_add_time(html, written);
	html_add(html, ".");
	if (runs + bisections > 0)
		html_add(html,
			 " To stay small, this file leaves out %u older run%s and %u bisection%s.",
			 runs, phrase_plural(runs), bisections, phrase_plural(bisections));
	if (unreadable > 0)
		html_add(html, " It could not read %u stored bisection%s.", unreadable,
			 phrase_plural(unreadable));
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

PageWriter page_begin(const PageContents *contents, const char *parts_folder)
{
	PageWriter writer = {
		.html = html_new(),
		.folder = parts_folder,
		.written = g_get_real_time() / G_USEC_PER_SEC,
		.catalogue = catalogue_new(),
	};

	add_head(writer.html, contents->project);
	add_body(writer.html, contents->project, &contents->news);
	add_footer(writer.html, contents, writer.written);
	return writer;
}

char *page_finish(PageWriter *writer)
{
	g_clear_pointer(&writer->catalogue, catalogue_free);
	html_add(writer->html, "<script type=\"module\">");
	html_add_assets(writer->html, ".js");
	html_add(writer->html, "</script>\n</body>\n</html>\n");
	return html_finish(g_steal_pointer(&writer->html));
}
