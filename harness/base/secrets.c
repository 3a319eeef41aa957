#include "base/secrets.h"

#include "base/redact.h"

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

static gboolean is_secret_variable(const char *name, const char *value)
{
	return strlen(value) >= SHORTEST_VALUE && *value != '/' &&
	       g_utf8_validate(value, -1, NULL) && strpbrk(value, G_CSET_DIGITS) &&
	       g_regex_match_simple("(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|PASS|KEY|CREDENTIALS?)$",
				    name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

GRegex *secrets_new(const char *const *envp)
{
	g_autoptr(GString) pattern = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
		g_string_append_printf(pattern, "%s%s", i ? "|" : "", shapes[i]);
	for (; envp && *envp && pattern->len < LONGEST_PATTERN; envp++) {
		g_auto(GStrv) parts = g_strsplit(*envp, "=", 2);

		if (!parts[0] || !parts[1] || !is_secret_variable(parts[0], parts[1]))
			continue;

		/* A regular expression is limited in size, and the start gives a long one away. */
		g_autofree char *start =
			g_utf8_substring(parts[1], 0, MIN(g_utf8_strlen(parts[1], -1), 200));
		g_autofree char *literal = g_regex_escape_string(start, -1);
		g_string_append_printf(pattern, "|%s%s", literal,
				       strlen(start) < strlen(parts[1]) ? "[\\w.+/=-]*" : "");
	}
	return g_regex_new(pattern->str, G_REGEX_RAW, 0, NULL);
}

char *secrets_mask(const GRegex *secrets, const char *text)
{
	g_autofree char *public = redact_urls(text);

	return g_regex_replace_literal(secrets, public, -1, 0, "***", 0, NULL);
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
