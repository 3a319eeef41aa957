#include "model/wording.h"

#include "base/text_order.h"

#define QUOTES "'\"`"
#define PUNCTUATION ".,;:!?()[]{}"
#define MARK "," /* stands for any punctuation among the words */

enum {
	MOST_ADDED_WORDS = 3,
	STEM_LENGTH = 4,
	LONG_MESSAGE_WORDS = 20,
	SHORTEST_RANDOM_NAME = 5,
	SHORTEST_RANDOM_NUMBER = 3,
};

/* Of the quotation or the word that the text begins with; 0 at punctuation or a space. */
static size_t word_length(const char *text)
{
	const char *closing = strchr(QUOTES, *text) ? strchr(text + 1, *text) : NULL;
	size_t length = closing ? (size_t)(closing - text) + 1 : strcspn(text, " ,;:()[]{}");

	while (length > 0 && strchr(PUNCTUATION, text[length - 1]))
		length--;
	return length;
}

/* An ordinary word, as opposed to a name, a value or a mask. */
static gboolean is_plain(const char *word)
{
	return g_ascii_isalpha(*word) && strcmp(word, "N") != 0 &&
	       word[1 + strspn(word + 1, G_CSET_a_2_z "'")] == '\0';
}

static gboolean is_mark(const char *word)
{
	return strcmp(word, MARK) == 0;
}

static GStrv split_words(const char *text)
{
	GPtrArray *words = g_ptr_array_new();

	for (size_t length; *text; text += MAX(length, 1)) {
		length = word_length(text);
		/* It moves when a list grows: "a or b" becomes "a, b, or c". */
		if (*text == ' ' || g_str_has_prefix(text, "or "))
			continue;

		char *word = length > 0 ? g_strndup(text, length) : g_strdup(MARK);

		if (is_plain(word))
			*word = g_ascii_tolower(*word);
		g_ptr_array_add(words, g_strdelimit(word, QUOTES, '\''));
	}
	g_ptr_array_add(words, NULL);
	return (GStrv)g_ptr_array_free(words, FALSE);
}

/* Python 3.10 began to print "Class.f()" for "f()". */
static gboolean is_other_form(const char *brief, const char *full)
{
	const char *dot = strrchr(full, '.');

	return (dot && strcmp(dot + 1, brief) == 0) ||
	       (strcmp(brief, "can't") == 0 && strcmp(full, "cannot") == 0);
}

static gboolean same_word(const char *a, const char *b)
{
	return strcmp(a, b) == 0 || is_other_form(a, b) || is_other_form(b, a);
}

static char **skip_marks(char **words)
{
	while (*words && is_mark(*words))
		words++;
	return words;
}

/* A word is never exchanged for another: "must be square" is not "must be finite". */
static gboolean elaborates(char **brief, char **full)
{
	guint matched = 0;
	guint added = 0;

	for (brief = skip_marks(brief); *full && (*brief || !is_mark(*full)); full++) {
		if (*brief && same_word(*brief, *full)) {
			brief = skip_marks(brief + 1);
			matched++;
		} else if (is_plain(*full)) {
			added++;
		} else if (!is_mark(*full)) {
			return FALSE;
		}
	}
	if (*brief || added > MIN(matched / 4, MOST_ADDED_WORDS))
		return FALSE;
	return !*skip_marks(full) || matched > 2;
}

static gboolean is_list_item(char **words, guint position)
{
	return (position > 0 && is_mark(words[position - 1])) ||
	       (words[position + 1] && is_mark(words[position + 1]));
}

/* A set is printed in another order by each process. This sorts both arrays. */
static gboolean reorders(char **first, char **second)
{
	guint count = g_strv_length(first);

	if (count != g_strv_length(second))
		return FALSE;
	for (guint i = 0; i < count; i++) {
		if (strcmp(first[i], second[i]) != 0 &&
		    !(is_list_item(first, i) && is_list_item(second, i)))
			return FALSE;
	}
	qsort(first, count, sizeof(*first), text_compare);
	qsort(second, count, sizeof(*second), text_compare);
	return g_strv_equal((const char *const *)first, (const char *const *)second);
}

/*
 * Long messages match if just one word differs, as when a class was renamed. A quoted word is data,
 * and must not differ.
 */
static gboolean renames_one_word(char **first, char **second)
{
	guint count = g_strv_length(first);
	guint exchanged = 0;

	if (count != g_strv_length(second))
		return FALSE;
	for (guint i = 0; first[i]; i++) {
		count -= is_mark(first[i]);
		if (strcmp(first[i], second[i]) == 0)
			continue;
		if (*first[i] == '\'' || *second[i] == '\'')
			return FALSE;
		exchanged++;
	}
	return count >= LONG_MESSAGE_WORDS && exchanged == 1;
}

gboolean wording_matches(const char *a, const char *b)
{
	g_auto(GStrv) first = split_words(a);
	g_auto(GStrv) second = split_words(b);

	return elaborates(first, second) || elaborates(second, first) ||
	       renames_one_word(first, second) || reorders(first, second);
}

typedef struct {
	guint telling; /* words that are long enough to mean something, and names */
	guint shared;  /* those of them that the other message has too */
	gboolean has_own_name;
} Overlap;

static Overlap measure_overlap(char **words, const char *other)
{
	g_autofree char *lower = g_ascii_strdown(other, -1);
	Overlap overlap = { 0 };

	g_strdelimit(lower, QUOTES, '\'');
	for (; *words; words++) {
		gboolean plain = is_plain(*words);

		if (is_mark(*words) || strcmp(*words, "N") == 0 ||
		    (plain && strlen(*words) < STEM_LENGTH))
			continue;

		g_autofree char *stem = g_ascii_strdown(*words, plain ? STEM_LENGTH : -1);
		gboolean shared = strstr(lower, stem) != NULL;

		overlap.telling++;
		overlap.shared += shared;
		overlap.has_own_name |= !plain && !shared;
	}
	return overlap;
}

static gboolean shares_a_third(Overlap overlap)
{
	return overlap.shared > 0 && 3 * overlap.shared >= overlap.telling;
}

gboolean wording_overlaps(const char *a, const char *b)
{
	g_auto(GStrv) first = split_words(a);
	g_auto(GStrv) second = split_words(b);
	Overlap one = measure_overlap(first, b);
	Overlap other = measure_overlap(second, a);

	return !(one.has_own_name && other.has_own_name) &&
	       (shares_a_third(one) || shares_a_third(other));
}

/* Digits, capitals within it, or three consonants in a row. */
static gboolean is_unpronounceable(const char *name)
{
	guint consonants = 0;

	for (const char *c = name; *c; c++) {
		consonants = g_ascii_islower(*c) && !strchr("aeiou", *c) ? consonants + 1 : 0;
		if (consonants == 3 || g_ascii_isdigit(*c) || (c > name && g_ascii_isupper(*c)))
			return TRUE;
	}
	return FALSE;
}

static gboolean is_number(const char *text)
{
	return *text && !text[strspn(text, G_CSET_DIGITS)];
}

static gboolean is_written_in(const char *code, const char *name)
{
	return code && strstr(code, name);
}

/* Both have lost the beginning and the end that they shared. */
static gboolean are_random(const char *a, const char *b)
{
	size_t longer = MAX(strlen(a), strlen(b));

	if (is_number(a) && is_number(b))
		return longer >= SHORTEST_RANDOM_NUMBER;
	/* Masks take more or less of a random name, as its digits happen to fall. */
	if (strstr(a, "<id>") || strstr(b, "<id>"))
		return TRUE;
	if (!*a || !*b || longer < SHORTEST_RANDOM_NAME)
		return FALSE;
	return (strlen(a) == strlen(b) || strchr(a, 'N') || strchr(b, 'N')) &&
	       (is_unpronounceable(a) || is_unpronounceable(b));
}

/* Cuts off the parts that both begin and end with, such as "'job-" and ".lock'". */
static void keep_difference(char **a, char **b)
{
	for (size_t i = 0; (*a)[i] && (*a)[i] == (*b)[i];) {
		if (g_ascii_isalnum((*a)[i++]))
			continue;
		*a += i;
		*b += i;
		i = 0;
	}
	for (size_t i = strlen(*a), j = strlen(*b); i > 0 && j > 0 && (*a)[--i] == (*b)[--j];) {
		if (!g_ascii_isalnum((*a)[i]))
			(*a)[i] = (*b)[j] = '\0';
	}
}

gboolean wording_differs_by_chance(const char *a, const char *b, const char *code_a,
				   const char *code_b)
{
	g_auto(GStrv) first = g_strsplit(a, " ", -1);
	g_auto(GStrv) second = g_strsplit(b, " ", -1);

	if (g_strv_length(first) != g_strv_length(second))
		return FALSE;
	for (guint i = 0; first[i]; i++) {
		char *one = first[i];
		char *other = second[i];

		if (strcmp(one, other) == 0)
			continue;
		keep_difference(&one, &other);
		if (!are_random(one, other) || is_written_in(code_a, one) ||
		    is_written_in(code_b, other))
			return FALSE;
	}
	return TRUE;
}
