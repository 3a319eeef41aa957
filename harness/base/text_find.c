#include "base/text_find.h"

char *text_first_group(const char *pattern, const char *text)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	return text && g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

const char *variable_value(const char *const *envp, const char *name)
{
	const char *value = g_environ_getenv((char **)envp, name);

	return value && *value ? value : NULL;
}
