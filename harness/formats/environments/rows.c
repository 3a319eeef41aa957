#include "formats/environments/rows.h"

#define START_LENGTH 500
#define BOX_RULE "\u2500"

GRegex *rows_regex(const char *pattern)
{
	return g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
}

/* The start of the next line that is not blank, or NULL. The caller owns it. */
static char *take_start(const char **rest)
{
	const char *line = *rest + strspn(*rest, " \n");
	size_t length = strcspn(line, "\n");

	*rest = line + length;
	return length > 0 ? g_strchomp(g_strndup(line, MIN(length, START_LENGTH))) : NULL;
}

gboolean rows_any(const char *text, const char *pattern)
{
	g_autoptr(GRegex) regex = rows_regex(pattern);

	for (;;) {
		g_autofree char *line = take_start(&text);

		if (!line || g_regex_match(regex, line, 0, NULL))
			return line != NULL;
	}
}

gboolean rows_first(const char *text, const char *pattern)
{
	g_autoptr(GRegex) regex = rows_regex(pattern);

	for (;;) {
		g_autofree char *line = take_start(&text);

		if (!line)
			return FALSE;
		if (*line != '#')
			return g_regex_match(regex, line, 0, NULL);
	}
}

static gboolean is_rule(const char *line)
{
	return line[strspn(line, " -+=" BOX_RULE)] == '\0';
}

static gboolean read_words(Reading *reading, char *line, RowFunc read, void *data, GError **error)
{
	g_autoptr(GPtrArray) words = g_ptr_array_new();

	while (line) {
		char *word = strsep(&line, " ");

		if (*word)
			g_ptr_array_add(words, word);
	}
	g_ptr_array_add(words, NULL);
	return read(reading, (char **)words->pdata, data, error);
}

gboolean rows_read(Reading *reading, const char *text, RowFunc read, void *data, GError **error)
{
	g_autofree char *copy = g_strdup(text);

	reading->line = 0;
	for (char *rest = copy; rest;) {
		char *line = g_strstrip(strsep(&rest, "\n"));

		reading->line++;
		if (*line != '#' && !is_rule(line) && !read_words(reading, line, read, data, error))
			return FALSE;
	}
	reading->line = 0;
	return TRUE;
}

gboolean rows_refuse(const Reading *reading, char **words, const char *expected, GError **error)
{
	g_autofree char *line = g_strjoinv(" ", words);

	return reading_refuse(reading, error, "'%s' is not %s; fix or remove the line", line,
			      expected);
}
