#include "formats/json_line.h"

/* Counts the objects and arrays up to `wanted`, in the order of the text, which jansson keeps. */
static gboolean count_up_to(const json_t *value, const json_t *wanted, size_t *count)
{
	const char *key;
	json_t *member;

	if (!json_is_object(value) && !json_is_array(value))
		return FALSE;
	++*count;
	if (value == wanted)
		return TRUE;
	json_object_foreach ((json_t *)value, key, member) {
		if (count_up_to(member, wanted, count))
			return TRUE;
	}
	for (size_t i = 0; i < json_array_size(value); i++) {
		if (count_up_to(json_array_get(value, i), wanted, count))
			return TRUE;
	}
	return FALSE;
}

guint json_line_of(const char *text, const json_t *root, const json_t *wanted)
{
	size_t brackets = 0;
	gboolean quoted = FALSE;
	guint line = 1;

	if (!count_up_to(root, wanted, &brackets))
		return 0;
	for (const char *c = text; *c; c++) {
		if (*c == '\\')
			c++;
		else if (*c == '"')
			quoted = !quoted;
		else if (*c == '\n')
			line++;
		else if (!quoted && (*c == '{' || *c == '[') && --brackets == 0)
			return line;
	}
	return 0;
}
