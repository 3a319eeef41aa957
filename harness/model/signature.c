/* Compares signatures. Making them is signature_mask.c. */
#include "model/signature.h"

#include <string.h>

#define QUOTES "'\"`"
#define CLAUSE_MARKS ".,;:!?([-"
#define LONG_MESSAGE_WORDS 20

typedef struct {
	char *text;
	gboolean prose;        /* an ordinary word in lower case, not a name or a value */
	gboolean opens_clause; /* so a hint may have been appended from here on */
} Word;

static void word_clear(void *word)
{
	g_free(((Word *)word)->text);
}

static gboolean is_name_character(char c)
{
	return g_ascii_isalnum(c) || c == '_' || (guchar)c >= 0x80;
}

static gboolean is_prose(const char *text)
{
	if (!g_ascii_isalpha(text[0]) || strcmp(text, "N") == 0)
		return FALSE;
	return text[1 + strspn(text + 1, "abcdefghijklmnopqrstuvwxyz'")] == '\0';
}

/* A quotation, a dotted name with any "()", or an operator. 0 for other characters. */
static size_t word_length(const char *text)
{
	const char *closing = strchr(QUOTES, *text) ? strchr(text + 1, *text) : NULL;
	size_t length = 0;

	if (closing)
		return (size_t)(closing - text) + 1;
	while (is_name_character(text[length]) ||
	       (length > 0 && strchr(".'", text[length]) && text[length] &&
		is_name_character(text[length + 1])))
		length++;
	if (length == 0)
		return strspn(text, "<>=+*/%&|^@~") + (g_str_has_prefix(text, "!=") ? 2 : 0);
	return length + (g_str_has_prefix(text + length, "()") ? 2 : 0);
}

static void add_word(GArray *words, const char *start, size_t length, gboolean *opens_clause)
{
	static const char *const fillers[] = { "a", "an", "the", "or", NULL };
	g_autofree char *text = g_strndup(start, length);
	Word word = { .prose = is_prose(text), .opens_clause = *opens_clause };

	if (word.prose)
		text[0] = g_ascii_tolower(text[0]);
	/* At the very end, "a" is more likely a name than an article. */
	if (start[length] == ' ' && g_strv_contains(fillers, text))
		return;
	if (length > 1 && strchr(QUOTES, text[0]))
		text[0] = text[length - 1] = '\'';
	word.text = g_strdup(strcmp(text, "can't") == 0 ? "cannot" : text);
	g_array_append_val(words, word);
	*opens_clause = FALSE;
}

static GArray *split_words(const char *message)
{
	GArray *words = g_array_new(FALSE, FALSE, sizeof(Word));
	gboolean opens_clause = FALSE;

	g_array_set_clear_func(words, word_clear);
	while (*message) {
		size_t length = word_length(message);

		if (g_str_has_prefix(message, "<path>"))
			length = strlen("<path>");
		else if (length > 0)
			add_word(words, message, length, &opens_clause);
		else if (strchr(CLAUSE_MARKS, *message))
			opens_clause = TRUE;
		message += MAX(length, 1);
	}
	return words;
}

/* "argument" and "arguments"; or "f()" and "Class.f()", as Python 3.10 began to print it. */
static gboolean is_longer_form(const Word *brief, const Word *full)
{
	size_t brief_length = strlen(brief->text);
	size_t full_length = strlen(full->text);

	if (full_length <= brief_length)
		return FALSE;
	if (brief->prose && full->prose)
		return brief_length > 3 && g_str_has_prefix(full->text, brief->text) &&
		       strcmp(full->text + brief_length, "s") == 0;
	return g_str_has_suffix(brief->text, "()") && g_str_has_suffix(full->text, brief->text) &&
	       full->text[full_length - brief_length - 1] == '.';
}

static gboolean same_word(const Word *a, const Word *b)
{
	return strcmp(a->text, b->text) == 0 || is_longer_form(a, b) || is_longer_form(b, a);
}

/*
 * Whether `full` is `brief` with a few ordinary words put in, and perhaps a clause appended.
 * A word is never exchanged for another: "must be square" is not "must be finite".
 */
static gboolean elaborates(const GArray *brief, const GArray *full)
{
	guint spare = MIN(brief->len / 4, 3);
	guint matched = 0;

	for (guint i = 0; i < full->len; i++) {
		const Word *word = &g_array_index(full, Word, i);

		if (matched < brief->len && same_word(&g_array_index(brief, Word, matched), word))
			matched++;
		else if (matched == brief->len && word->opens_clause && brief->len > 2)
			return TRUE;
		else if (word->prose && spare > 0)
			spare--;
		else
			return FALSE;
	}
	return matched == brief->len;
}

/* In a long message the rest tells enough, even if a name was changed. A quotation is data. */
static gboolean renames_one_word(const GArray *first, const GArray *second)
{
	guint exchanged = 0;

	if (first->len != second->len || first->len < LONG_MESSAGE_WORDS)
		return FALSE;
	for (guint i = 0; i < first->len; i++) {
		const Word *one = &g_array_index(first, Word, i);
		const Word *other = &g_array_index(second, Word, i);

		if (same_word(one, other))
			continue;
		if (one->text[0] == '\'' || other->text[0] == '\'')
			return FALSE;
		exchanged++;
	}
	return exchanged == 1;
}

typedef struct {
	const char *type; /* without its module; not terminated */
	size_t type_length;
	const char *message;
} Parts;

static gboolean split_exception(const char *signature, Parts *parts)
{
	const char *end = signature;

	parts->type = signature;
	for (; is_name_character(*end) || *end == '.'; end++) {
		if (*end == '.')
			parts->type = end + 1;
	}
	parts->type_length = (size_t)(end - parts->type);
	parts->message = *end ? end + 1 : end;
	return parts->type_length > 0 && (*end == '\0' || *end == ':');
}

gboolean signature_matches(const char *a, const char *b)
{
	Parts first;
	Parts second;

	if (g_strcmp0(a, b) == 0)
		return TRUE;
	if (!a || !b || !split_exception(a, &first) || !split_exception(b, &second))
		return FALSE;
	if (first.type_length != second.type_length ||
	    strncmp(first.type, second.type, first.type_length) != 0)
		return FALSE;

	g_autoptr(GArray) first_words = split_words(first.message);
	g_autoptr(GArray) second_words = split_words(second.message);

	return elaborates(first_words, second_words) || elaborates(second_words, first_words) ||
	       renames_one_word(first_words, second_words);
}
