#include "base/secrets.h"

#include "base/redact.h"

#include <unistd.h>

#define WORD_BREAK " \x1f"

enum {
	SHORTEST_VALUE = 8,
	LONGEST_PATTERN = 24000, /* beyond which it might not compile */
};

/* Strict, because a file in which one matches is refused. Each matches the secret alone. */
static const char *const shapes[] = {
	"://[^\\s/:@]{1,200}:\\K[^\\s/@{}$<>*\"']{1,500}(?=@[\\w.-])",
	"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\\w\\s+/=\\\\]{40,}",
	"\\bhf_[A-Za-z0-9]{34}\\b",
	"\\b(gh[pousr]_|github_pat_)\\w{36,}",
	"\\bglpat-[\\w-]{20,}",
	"\\bpypi-Ag[\\w-]{50,}",
	"\\bsk-[\\w-]{40,}",
	"\\bA[KS]IA[A-Z0-9]{16}\\b",
	"\\bAIza[\\w-]{35}",
	"\\bya29\\.[\\w-]{40,}",
	"\\bAuthorization\\W{1,4}(Bearer|Basic) \\K[\\w.+/=-]{16,}",
	"(?<![\\w-])--((hf|auth|access|api|hub)[-_])?(token|password|secret|api[-_]?key)['\", "
	"=\\x1f]{1,4}"
	"\\K(?=[A-Za-z._+/-]{0,200}\\d)[\\w.+/-]{8,}",
};

/* One that is short, or a plain word, would also match what is no secret. */
static gboolean is_distinctive(const char *value)
{
	return strlen(value) >= SHORTEST_VALUE && *value != '/' && !strstr(value, SECRET_MASK) &&
	       g_utf8_validate(value, -1, NULL) && strpbrk(value, G_CSET_DIGITS);
}

static void add_literal(GString *pattern, const char *value)
{
	if (!is_distinctive(value) || pattern->len >= LONGEST_PATTERN)
		return;

	/* A regular expression is limited in size, and the start gives a long one away. */
	g_autofree char *start = g_utf8_substring(value, 0, MIN(g_utf8_strlen(value, -1), 200));
	g_autofree char *literal = g_regex_escape_string(start, -1);

	g_string_append_printf(pattern, "|%s%s", literal,
			       strlen(start) < strlen(value) ? "[\\w.+/=-]*" : "");
}

static void add_variables(GString *pattern, const char *const *envp)
{
	g_autoptr(GRegex) named_like_one =
		g_regex_new("^(\\w*_)?(TOKEN|SECRET|PASSWORD|PASSWD|PASS|KEY|CREDENTIALS?)=",
			    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);

	for (; envp && *envp; envp++) {
		if (g_regex_match(named_like_one, *envp, 0, NULL))
			add_literal(pattern, strchr(*envp, '=') + 1);
	}
}

/* A program may print its token without the option by which we know it. */
static void add_arguments(GString *pattern, const char *const *words)
{
	g_autoptr(GRegex) known = g_regex_new(pattern->str, G_REGEX_RAW, 0, NULL);
	g_autofree char *line = g_strjoinv(WORD_BREAK, (char **)words);
	g_autoptr(GMatchInfo) match = NULL;

	for (g_regex_match(known, line, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *value = g_match_info_fetch(match, 0);

		add_literal(pattern, value);
	}
}

GRegex *secrets_new(const char *const *envp, const char *const *words)
{
	g_autoptr(GString) pattern = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
		g_string_append_printf(pattern, "%s%s", i ? "|" : "", shapes[i]);
	if (words)
		add_arguments(pattern, words);
	add_variables(pattern, words);
	add_variables(pattern, envp);
	return g_regex_new(pattern->str, G_REGEX_RAW, 0, NULL);
}

GRegex *secrets_here(const char *const *words)
{
	return secrets_new((const char *const *)environ, words);
}

char *secrets_mask(const GRegex *secrets, const char *text)
{
	g_autofree char *public = redact_urls(text);

	return g_regex_replace_literal(secrets, public, -1, 0, SECRET_MASK, 0, NULL);
}

char *secrets_hide(const char *text)
{
	g_autoptr(GRegex) secrets = secrets_here(NULL);

	return text ? secrets_mask(secrets, text) : NULL;
}

GStrv secrets_hide_words(const char *const *words)
{
	g_autoptr(GRegex) secrets = secrets_here(words);
	g_autofree char *line = g_strjoinv(WORD_BREAK, (char **)words);
	g_autofree char *public = secrets_mask(secrets, line);

	return g_strsplit(public, WORD_BREAK, -1);
}

guint secrets_find(const GRegex *secrets, const char *bytes, size_t size)
{
	g_autoptr(GMatchInfo) match = NULL;
	guint line = 1;
	int start;

	if (!g_regex_match_full(secrets, bytes, (gssize)size, 0, 0, &match, NULL))
		return 0;
	g_match_info_fetch_pos(match, 0, &start, NULL);
	for (int i = 0; i < start; i++)
		line += bytes[i] == '\n';
	return line;
}
