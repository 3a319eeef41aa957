#include "formats/records/case_writer.h"

#define INDENT 2

static void append_on_one_line(GString *out, const json_t *value)
{
	g_autofree char *text = json_to_text(value, 0);

	g_string_append(out, text);
}

static void begin_item(GString *out, gboolean first, int depth)
{
	g_string_append_printf(out, "%s\n%*s", first ? "" : ",", depth * INDENT, "");
}

static void append_object(GString *out, json_t *object, int depth);

static void append_objects(GString *out, const json_t *list, int depth)
{
	g_string_append_c(out, '[');
	for (size_t i = 0; i < json_array_size(list); i++) {
		begin_item(out, i == 0, depth + 1);
		append_object(out, json_array_get(list, i), depth + 1);
	}
	g_string_append_printf(out, "\n%*s]", depth * INDENT, "");
}

static void append_object(GString *out, json_t *object, int depth)
{
	gboolean first = TRUE;
	const char *name;
	json_t *value;

	g_string_append_c(out, '{');
	json_object_foreach (object, name, value) {
		g_autoptr(json_t) key = json_string(name);

		begin_item(out, first, depth + 1);
		first = FALSE;
		append_on_one_line(out, key);
		g_string_append(out, ": ");
		if (json_is_object(json_array_get(value, 0)))
			append_objects(out, value, depth + 1);
		else
			append_on_one_line(out, value);
	}
	g_string_append_printf(out, "\n%*s}", depth * INDENT, "");
}

char *case_definition_to_text(json_t *definition)
{
	GString *out = g_string_new(NULL);

	append_object(out, definition, 0);
	g_string_append_c(out, '\n');
	return g_string_free(out, FALSE);
}
