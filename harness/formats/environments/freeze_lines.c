#include "formats/environments/freeze_lines.h"

#include "formats/environments/rows.h"

/* The first that matches decides, and its group becomes the text of the line. */
static const struct {
	LineType type;
	const char *pattern;
} shapes[] = {
	{ LINE_PYTHON, "^python\\s*==\\s*(\\d\\.\\d+(?:\\.\\d+)?)$" },
	/* With --universal, the version is only the oldest of many. */
	{ LINE_COMPILED,
	  "^# +uv pip compile(?!.* --universal).* (?:--python-version|--python|-p)[ =]"
	  "(?:c?python@?)?(\\d\\.\\d+(?:\\.\\d+)?)(?: |$)" },
	{ LINE_EDITABLE, "^# Editable [^(]*\\(([^=]+==\\S+)\\)$" },
};

static void line_free(Line *line)
{
	g_free(line->text);
	g_free(line);
}

static void add_line(GPtrArray *lines, LineType type, guint number, const char *text)
{
	Line *line = g_new0(Line, 1);

	*line = (Line){ type, number, g_strdup(text) };
	g_ptr_array_add(lines, line);
}

static gboolean add_shaped_line(GPtrArray *lines, const GPtrArray *regexes, guint number,
				const char *text)
{
	for (guint i = 0; i < regexes->len; i++) {
		g_autoptr(GMatchInfo) match = NULL;

		if (!g_regex_match(regexes->pdata[i], text, 0, &match))
			continue;

		g_autofree char *group = g_match_info_fetch(match, 1);
		add_line(lines, shapes[i].type, number, group);
		return TRUE;
	}
	return FALSE;
}

static void cut_comment(char *text)
{
	char *comment = *text == '#' ? text : strstr(text, " #");

	if (comment)
		*comment = '\0';
	g_strchomp(text);
}

static void finish_entry(GPtrArray *lines, guint number, GString *entry)
{
	if (*g_strstrip(entry->str))
		add_line(lines, LINE_ENTRY, number, entry->str);
	g_string_truncate(entry, 0);
}

GPtrArray *freeze_lines(const char *text)
{
	g_autoptr(GPtrArray) regexes =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
	GPtrArray *lines = g_ptr_array_new_with_free_func((GDestroyNotify)line_free);
	g_autofree char *plain = g_strdelimit(g_strdup(text), "\t", ' ');
	g_autoptr(GString) entry = g_string_new(NULL);
	guint start = 0;
	char *rest = plain;

	for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
		g_ptr_array_add(regexes, rows_regex(shapes[i].pattern));

	for (guint number = 1; rest; number++) {
		char *line = strsep(&rest, "\n");
		const char *indent = *line == ' ' ? " " : "";

		g_strstrip(line);
		if (entry->len == 0) {
			start = number;
			if (add_shaped_line(lines, regexes, number, line))
				continue;
		}
		cut_comment(line);
		g_string_append_printf(entry, "%s%s", indent, line);
		if (g_str_has_suffix(line, "\\"))
			g_string_truncate(entry, entry->len - 1);
		else
			finish_entry(lines, start, entry);
	}
	finish_entry(lines, start, entry);
	return lines;
}
