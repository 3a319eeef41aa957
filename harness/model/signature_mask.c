/* Makes the signature of an exception. */
#include "model/signature.h"

#include <string.h>

#define HEADLINE_LIMIT 500 /* characters */

/* A quoted name is the point of its message, digits and all: No module named 'lib_2'. */
#define SKIP_QUOTED_NAME "(['\"])[A-Za-z_][\\w.]*\\1(*SKIP)(*FAIL)|"

/* Applied in this order. */
static const struct {
	const char *pattern;
	const char *replacement;
} masks[] = {
	{ "\\e\\[[0-9;]*m", "" },
	{ "\\{\\{function_node [^}]*\\}\\} *", "" },
	{ "\\.? Did you mean:? .*", "" },
	{ "(?<![\\w/:.>)\\]])(~|\\.\\.?)?(/[^\\s/'\"`:,;()<>\\[\\]]+){2,}/?", "<path>" },
	{ "(?<![A-Za-z0-9])tmp[a-z0-9_]{8}(?![a-z0-9])|\\btmp\\.[A-Za-z0-9]{10}\\b", "<temp>" },
	{ "\\b0x[[:xdigit:]]+\\b", "0x..." },
	{ "\\b[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\\b", "<id>" },
	{ "\\b(?=\\d*[a-f])(?=[a-f]*\\d)[0-9a-f]{8,}\\b", "<id>" },
	{ SKIP_QUOTED_NAME "\\b0x\\.\\.\\.(*SKIP)(*FAIL)|"
			   "((?<![\\w)\\]])-)?(?<![A-Za-z0-9])\\d+(\\.\\d+)*([eE][-+]?\\d+)?",
	  "N" },
	{ "\\s+", " " },
};

/* TensorFlow opens unrelated errors with the same line, and gives the real one further down. */
static const struct {
	const char *opening;
	const char *real_line;
} wrappers[] = {
	{ "in user code:", "^ +(\\w+(?:Error|Exception): .*)" },
	{ "Graph execution error:", "^(.*\\S.*)\\n\\s*\\[\\[" },
};

static char *unwrap(const char *message)
{
	for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++) {
		if (!g_str_has_prefix(message, wrappers[i].opening))
			continue;

		g_autoptr(GRegex) regex =
			g_regex_new(wrappers[i].real_line, G_REGEX_MULTILINE, 0, NULL);
		g_autoptr(GMatchInfo) match = NULL;

		if (g_regex_match(regex, message, 0, &match))
			return g_match_info_fetch(match, 1);
	}
	return g_strndup(message, strcspn(message, "\r\n"));
}

char *signature_headline(const char *message)
{
	g_autofree char *valid = g_utf8_make_valid(message, -1);
	char *line = g_strstrip(unwrap(g_strchug(valid)));

	if (g_utf8_strlen(line, -1) > HEADLINE_LIMIT)
		*g_utf8_offset_to_pointer(line, HEADLINE_LIMIT) = '\0';
	return line;
}

char *signature_of_exception(const char *type, const char *message)
{
	const char *dot = strrchr(type, '.');
	g_autofree char *line = signature_headline(message);

	for (size_t i = 0; i < G_N_ELEMENTS(masks); i++) {
		g_autoptr(GRegex) regex = g_regex_new(masks[i].pattern, 0, 0, NULL);
		char *masked =
			g_regex_replace_literal(regex, line, -1, 0, masks[i].replacement, 0, NULL);

		if (masked) {
			g_free(line);
			line = g_strstrip(masked);
		}
	}
	return g_strconcat(dot ? dot + 1 : type, *line ? ": " : "", line, NULL);
}

char *signature_add_source(char *signature, const char *source)
{
	const char *message = strchr(signature, ':');

	if (!source || (message && g_regex_match_simple("'|\\b(?!assert\\b)\\w*[[:alpha:]]{2}",
							message, 0, 0)))
		return signature;

	g_autofree char *bare = signature;
	g_autofree char *line = g_strdelimit(g_strdup(source), "`", '"');

	return g_strdup_printf("%s%s at `%s`", bare, message ? "" : ":", line);
}
