#include "report/ci/markdown.h"

#include "report/clip.h"

#define LONGEST_ARGUMENT 600
#define CODE_SPAN "`%s`"

/* GitHub makes mentions, references, links and emoji of these, escaped or not, but not in code. */
#define LIVE_WORD "[@#]|://|www\\.|\\bGH-\\d|:[\\w+-]+:"

struct Markdown {
	GString *text;
	GRegex *live_word;
};

Markdown *markdown_new(void)
{
	Markdown *markdown = g_new0(Markdown, 1);

	markdown->text = g_string_new(NULL);
	markdown->live_word = g_regex_new(LIVE_WORD, G_REGEX_CASELESS, 0, NULL);
	return markdown;
}

char *markdown_finish(Markdown *markdown)
{
	char *text = g_string_free(markdown->text, FALSE);

	g_regex_unref(markdown->live_word);
	g_free(markdown);
	return text;
}

size_t markdown_size(const Markdown *markdown)
{
	return markdown->text->len;
}

static gboolean is_in_table(const Markdown *markdown)
{
	const char *line_end = memrchr(markdown->text->str, '\n', markdown->text->len);

	return *(line_end ? line_end + 1 : markdown->text->str) == '|';
}

/* More backticks than the text has in a row. */
static char *fence_for(const char *text, size_t shortest)
{
	size_t length = shortest;

	for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
		length = MAX(length, strspn(at, "`") + 1);
	return g_strnfill(length, '`');
}

static void append_code(Markdown *markdown, const char *line)
{
	g_autofree char *fence = fence_for(line, 1);
	g_autoptr(GString) code = g_string_new(line);
	const char *padding = strchr(line, '`') ? " " : "";

	if (is_in_table(markdown))
		g_string_replace(code, "|", "\\|", 0);
	if (*line)
		g_string_append_printf(markdown->text, "%s%s%s%s%s", fence, padding, code->str,
				       padding, fence);
}

/* The character by which a first word would open a list, a rule or a heading; or NULL. */
static const char *find_block_marker(const char *word)
{
	const char *after_digits = word + strspn(word, G_CSET_DIGITS);

	if (after_digits == word)
		return strchr("-+=", *word) ? word : NULL;
	return strcmp(after_digits, ".") == 0 || strcmp(after_digits, ")") == 0 ? after_digits
										: NULL;
}

static void append_word(Markdown *markdown, const char *word, gboolean is_first)
{
	const char *marker = is_first ? find_block_marker(word) : NULL;

	if (g_regex_match(markdown->live_word, word, 0, NULL)) {
		append_code(markdown, word);
		return;
	}
	for (const char *at = word; *at; at++) {
		if (at == marker || strchr("\\`*_[]<>&~|$", *at))
			g_string_append_c(markdown->text, '\\');
		g_string_append_c(markdown->text, *at);
	}
}

static void append_argument(Markdown *markdown, const char *text, gboolean as_code)
{
	g_autofree char *line = clip_line(text, LONGEST_ARGUMENT);
	g_auto(GStrv) words = g_strsplit(line, " ", -1);

	if (as_code) {
		append_code(markdown, line);
		return;
	}
	for (size_t i = 0; words[i]; i++) {
		if (i > 0)
			g_string_append_c(markdown->text, ' ');
		append_word(markdown, words[i], i == 0);
	}
}

void markdown_add_literal(Markdown *markdown, const char *markup, ...)
{
	va_list arguments;

	va_start(arguments, markup);
	for (const char *at = markup; *at; at++) {
		if (g_str_has_prefix(at, CODE_SPAN)) {
			append_argument(markdown, va_arg(arguments, const char *), TRUE);
			at += strlen(CODE_SPAN) - 1;
		} else if (*at != '%' || *++at == '%') {
			g_string_append_c(markdown->text, *at);
		} else if (*at == 's') {
			append_argument(markdown, va_arg(arguments, const char *), FALSE);
		} else {
			g_assert(*at == 'u');
			g_string_append_printf(markdown->text, "%u", va_arg(arguments, unsigned));
		}
	}
	va_end(arguments);
}

void markdown_add_block(Markdown *markdown, const char *language, const char *text)
{
	g_autofree char *lines = g_strchomp(clip_printable(text));
	g_autofree char *fence = fence_for(lines, 3);

	g_string_append_printf(markdown->text, "%s%s\n%s\n%s\n\n", fence, language, lines, fence);
}

void markdown_add_link(Markdown *markdown, const char *before, const char *text, const char *url)
{
	if (!url || !g_regex_match_simple("^https://[\\w./%~-]+\\z", url, G_REGEX_RAW, 0))
		return;
	markdown_add(markdown, "%s[%s]", before, text);
	g_string_append_printf(markdown->text, "(%s)", url);
}
