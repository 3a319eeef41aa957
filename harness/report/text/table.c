#include "report/text/table.h"

#include "report/clip.h"

#define LONGEST_FIELD 160

typedef struct {
	char *text;
	Style style;
} Field;

struct Table {
	guint columns;
	guint gap;
	GArray *fields;
};

static void field_clear(void *field)
{
	g_free(((Field *)field)->text);
}

Table *table_new(const char *const *headings, guint gap)
{
	Table *table = g_new0(Table, 1);

	table->gap = gap;
	table->fields = g_array_new(FALSE, FALSE, sizeof(Field));
	g_array_set_clear_func(table->fields, field_clear);
	for (; headings[table->columns]; table->columns++)
		table_add(table, STYLE_BOLD, headings[table->columns]);
	return table;
}

void table_add(Table *table, Style style, const char *text)
{
	Field field = { clip_line(text ? text : "-", LONGEST_FIELD), style };

	g_array_append_val(table->fields, field);
}

static void end_line(GString *out)
{
	while (out->len > 0 && out->str[out->len - 1] == ' ')
		g_string_truncate(out, out->len - 1);
	g_string_append_c(out, '\n');
}

char *table_finish(Table *table, gboolean colour)
{
	g_autofree guint *widths = g_new0(guint, table->columns);
	GString *out = g_string_new(NULL);

	for (guint i = 0; i < table->fields->len; i++) {
		guint width = style_width(g_array_index(table->fields, Field, i).text);

		widths[i % table->columns] = MAX(widths[i % table->columns], width);
	}
	for (guint i = 0; i < table->fields->len; i++) {
		Field field = g_array_index(table->fields, Field, i);

		style_append(out, colour, field.style, "%s", field.text);
		style_pad(out, field.text, widths[i % table->columns] + table->gap);
		if ((i + 1) % table->columns == 0)
			end_line(out);
	}
	g_array_unref(table->fields);
	g_free(table);
	return g_string_free(out, FALSE);
}
