#include "formats/outputs/readers.h"

#include "base/error.h"
#include "base/json.h"

#define FLAGS (JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL)

/* jansson takes no NaN or Infinity, so those outside of strings become strings. */
static char *quote_non_finite(const char *text)
{
	static const char *const words[] = { "NaN", "Infinity", "-Infinity" };
	GString *quoted = g_string_new(NULL);
	gboolean in_string = FALSE;

	while (*text) {
		const char *word = NULL;

		for (size_t i = 0; i < G_N_ELEMENTS(words) && !in_string; i++) {
			if (strncmp(text, words[i], strlen(words[i])) == 0)
				word = words[i];
		}
		if (word) {
			g_string_append_printf(quoted, "\"%s\"", word);
			text += strlen(word);
			continue;
		}
		in_string ^= *text == '"';
		if (*text == '\\' && text[1])
			g_string_append_c(quoted, *text++);
		g_string_append_c(quoted, *text++);
	}
	return g_string_free(quoted, FALSE);
}

static char *scalar_to_text(const json_t *json)
{
	if (json_is_string(json))
		return g_strdup(json_string_value(json));
	if (json_is_number(json))
		return number_to_text(json_number_value(json));
	return json_to_text(json, JSON_ENCODE_ANY);
}

static gboolean is_flat_list(const json_t *json)
{
	for (size_t i = 0; i < json_array_size(json); i++) {
		if (json_is_array(json_array_get(json, i)) ||
		    json_is_object(json_array_get(json, i)))
			return FALSE;
	}
	return json_is_array(json);
}

/* A long list of numbers would take far more memory as a row for each. */
static void add_flat_list(Readout *readout, const json_t *list, const char *path)
{
	guint length = (guint)json_array_size(list);
	Row *row = readout_add_array(readout, g_strdup(*path ? path : "list"), &length, 1);

	for (guint i = 0; i < length; i++)
		g_ptr_array_add(row->cells, scalar_to_text(json_array_get(list, i)));
}

static void add_values(Readout *readout, json_t *json, const char *path)
{
	const char *key;
	json_t *value;

	if (is_flat_list(json)) {
		add_flat_list(readout, json, path);
		return;
	}
	for (size_t i = 0; i < json_array_size(json); i++) {
		g_autofree char *inner = g_strdup_printf("%s[%zu]", path, i);

		add_values(readout, json_array_get(json, i), inner);
	}
	json_object_foreach (json, key, value) {
		g_autofree char *inner = g_strconcat(path, *path ? "." : "", key, NULL);

		add_values(readout, value, inner);
	}
	if (json_array_size(json) + json_object_size(json) == 0) {
		Row *row = readout_add_row(readout, path, g_strdup(*path ? path : "the value"));

		g_ptr_array_add(row->cells, scalar_to_text(json));
	}
}

gboolean json_values_read(Readout *readout, const char *text, GError **error)
{
	g_autofree char *quoted = g_strchomp(quote_non_finite(text));
	const char *rest = quoted;
	int lines_before = 0;

	do {
		json_error_t problem;
		g_autoptr(json_t) json = json_loads(rest, FLAGS, &problem);

		if (!json)
			return error_refuse(error, "line %d is not JSON: %s",
					    lines_before + problem.line, problem.text);
		add_values(readout, json, "");
		for (int i = 0; i < problem.position; i++)
			lines_before += *rest++ == '\n';
	} while (*rest);
	return TRUE;
}
