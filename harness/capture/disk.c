#include "capture/disk.h"

#include "base/text_order.h"

char *disk_read(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	char *text = NULL;

	return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : NULL;
}

gboolean disk_has(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

GStrv disk_list(const char *folder)
{
	g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
	GPtrArray *names = g_ptr_array_new();
	const char *name;

	while (listing && (name = g_dir_read_name(listing)))
		g_ptr_array_add(names, g_strdup(name));
	return texts_to_sorted_strv(names);
}

/* Moves `rest` past the line that it finds. */
static char *take_field(const char **rest, const char *key, char separator)
{
	size_t length = strlen(key);

	while (*rest && **rest) {
		const char *line = *rest;
		const char *end = strchrnul(line, '\n');

		*rest = *end ? end + 1 : end;
		if (g_ascii_strncasecmp(line, key, length) != 0)
			continue;

		const char *mark = line + length + strspn(line + length, " \t");
		if (*mark == separator)
			return g_strstrip(g_strndup(mark + 1, (gsize)(end - mark - 1)));
	}
	return NULL;
}

char *text_field(const char *text, const char *key, char separator)
{
	return take_field(&text, key, separator);
}

GStrv text_fields(const char *text, const char *key, char separator)
{
	GPtrArray *values = g_ptr_array_new();
	char *value;

	do {
		value = take_field(&text, key, separator);
		g_ptr_array_add(values, value);
	} while (value);
	return (GStrv)g_ptr_array_free(values, FALSE);
}
