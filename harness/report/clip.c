#include "report/clip.h"

#include "report/text/style.h"

#define ELLIPSIS "\u2026"
#define COMMAND_START "\033["

char *clip_printable(const char *text)
{
	g_autoptr(GString) lines = g_string_new(text);
	GString *printable = g_string_new(NULL);

	g_string_replace(lines, "\r\n", "\n", 0);
	style_append(printable, FALSE, STYLE_PLAIN, "%s", lines->str);
	return g_string_free(printable, FALSE);
}

char *clip_line(const char *text, guint characters)
{
	g_autofree char *line = g_strstrip(g_strdelimit(clip_printable(text), "\n\t", ' '));

	if (g_utf8_strlen(line, -1) <= characters)
		return g_steal_pointer(&line);
	*g_utf8_offset_to_pointer(line, characters - 1) = '\0';
	return g_strconcat(line, ELLIPSIS, NULL);
}

/* The length of the command to a terminal with which the text begins, or 0. */
static size_t measure_command(const char *text)
{
	if (!g_str_has_prefix(text, COMMAND_START))
		return 0;

	size_t length = strlen(COMMAND_START);

	length += strspn(text + length, G_CSET_DIGITS ";?");
	return g_ascii_isalpha(text[length]) ? length + 1 : 0;
}

/* html/web/words.js does the same. */
char *clip_folders(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
	g_autoptr(GRegex) folders =
		g_regex_new("(?<![^\\s\"'(])/[^\\s\"'()]*/(?=site-packages/)", 0, 0, NULL);

	return g_regex_replace_literal(folders, valid, -1, 0, ELLIPSIS "/", 0, NULL);
}

char *clip_log(const char *log)
{
	g_autoptr(GString) left = g_string_new(NULL);
	size_t line_start = 0;
	gboolean overwrites = FALSE;

	for (const char *at = log ? log : ""; *at; at++) {
		size_t command = measure_command(at);

		if (command > 0) {
			at += command - 1;
		} else if (*at == '\r') {
			overwrites = TRUE;
		} else {
			if (overwrites && *at != '\n')
				g_string_truncate(left, line_start);
			overwrites = FALSE;
			g_string_append_c(left, *at);
			if (*at == '\n')
				line_start = left->len;
		}
	}
	return g_strchomp(clip_printable(left->str));
}

char *clip_tail(const char *log, guint lines, guint characters)
{
	g_autofree char *all = clip_log(log);
	const char *start = all + strlen(all);

	for (; start > all && characters > 0; characters--) {
		if (start[-1] == '\n' && --lines == 0)
			break;
		start = g_utf8_prev_char(start);
	}
	return g_strconcat(start == all ? "" : ELLIPSIS "\n", start, NULL);
}
