#include "base/text_find.h"

#include <string.h>

char *text_first_group(const char *pattern, const char *text)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	return text && g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

char *text_replace(const char *pattern, const char *text, const char *replacement)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

	return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
}

gboolean text_matches_any(const char *const *patterns, const char *text)
{
	for (; *patterns; patterns++) {
		if (g_pattern_match_simple(*patterns, text))
			return TRUE;
	}
	return FALSE;
}

const char *text_last_line(char *text)
{
	char *newline = strrchr(g_strstrip(text), '\n');

	return newline ? g_strchug(newline + 1) : text;
}

const char *variable_value(const char *const *envp, const char *name)
{
	const char *value = g_environ_getenv((char **)envp, name);

	return value && *value ? value : NULL;
}
