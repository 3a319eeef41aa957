#include "formats/environments/readers.h"

#include "formats/environments/rows.h"

gboolean os_info_recognise(const char *text)
{
	return rows_first(text, "^(?-i)(?:Ubuntu \\d|Debian GNU/Linux )");
}

/* "Ubuntu 22.04.5 LTS", and then "R version 4.5.1 ..." for each language but Python. */
static gboolean read_row(Reading *reading, char **words, G_GNUC_UNUSED void *data, GError **error)
{
	if (!reading_find(reading, KIND_HOST, "os")) {
		g_autofree char *system = g_strjoinv(" ", words);

		return reading_add(reading, package_new(KIND_HOST, "os", system), error);
	}

	g_autofree char *name = g_ascii_strdown(words[0], -1);
	if (g_strcmp0(words[1], "version") != 0 || !words[2] || name[strspn(name, G_CSET_a_2_z)])
		return rows_refuse(reading, words, "NAME version VERSION", error);
	return reading_add(reading, package_new(KIND_HOST, name, words[2]), error);
}

gboolean os_info_read(Reading *reading, const char *text, GError **error)
{
	return rows_read(reading, text, read_row, NULL, error);
}
