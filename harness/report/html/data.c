#include "report/html/data.h"

#include "base/file.h"
#include "base/json.h"
#include "report/html/bisection_json.h"

/* A part in a file is a script, since a browser runs scripts from file:// but fetches nothing. */
static gboolean put_part(PageWriter *writer, const char *name, const char *json, GError **error)
{
	if (!writer->folder) {
		html_add_data(writer->html, name, json);
		return TRUE;
	}

	g_autofree char *path = g_strconcat(writer->folder, "/", name, ".js", NULL);
	g_autofree char *script = g_strconcat("lastgoodPart(\"", name, "\",", json, ");\n", NULL);

	return file_write(path, script, -1, error);
}

gboolean page_put_tables(PageWriter *writer, const char *kind, gint64 number, const char *tables,
			 GError **error)
{
	g_autofree char *name = g_strdup_printf("%s-%" G_GINT64_FORMAT, kind, number);
	g_autofree char *json = g_strconcat("{", tables, "}", NULL);

	return put_part(writer, name, json, error);
}

gboolean page_put_bisection(PageWriter *writer, const Bisection *bisection,
			    const BisectionRecord *record, GError **error)
{
	g_autofree char *name = g_strdup_printf("bisection-%" G_GINT64_FORMAT, bisection->id);
	g_autoptr(json_t) part = page_bisection_part(bisection, record, writer->catalogue);
	g_autofree char *json = json_to_text(part, JSON_COMPACT);

	return put_part(writer, name, json, error);
}

gboolean page_put_environments(PageWriter *writer, const char *tables, GError **error)
{
	g_autoptr(GString) json = g_string_new(NULL);

	g_string_printf(json, "{%s,\"catalogue\":", tables);
	catalogue_append_json(writer->catalogue, json);
	g_string_append_c(json, '}');
	return put_part(writer, "environments", json->str, error);
}

void page_put_index(PageWriter *writer, const char *tables, const PageBisections *bisections)
{
	g_autoptr(json_t) entries = json_array();

	for (guint i = 0; i < bisections->shown->len; i++)
		json_array_append_new(entries, page_bisection_entry(bisections->shown->pdata[i]));

	g_autofree char *list = json_to_text(entries, JSON_COMPACT);
	g_autofree char *json = g_strdup_printf(
		"{%s,\"bisections\":%s,\"folder\":\"%s\",\"written\":%" G_GINT64_FORMAT "}", tables,
		list, PAGE_PARTS_FOLDER, writer->written);

	html_add_data(writer->html, "index", json);
}
