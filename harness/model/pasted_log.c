#include "model/pasted_log.h"

#include "base/text_order.h"
#include "model/signature.h"

enum {
	WRAPPED_LINES = 4,
	MOST_PACKAGES = 4,
	/* A message with this many letters of its own speaks for itself. */
	TELLING_LETTERS = 24,
};

/* A notebook's saved output spells the escape character out. */
#define COLOUR "(?:\\e|\\\\u001b|\\\\x1b|\\^\\[)\\[[0-9;?]*[A-Za-z]"
#define TIME                             \
	"\\[?(?:\\d{4}-\\d\\d-\\d\\d[T " \
	"])?\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d+)?(?:Z|[+-]\\d\\d:?\\d\\d)?\\]?:?"
#define KAGGLE_TIME "\\d+\\.\\ds\\h+\\d+\\h"
#define MARGIN "^(?:\\h+|" TIME "|" KAGGLE_TIME "|\\[rank\\d+\\]:|E {3}|> )++|(?<!\\h)\\h++$"

/* A notebook's kernel is on each of its stacks, and a bisection does not need it. */
#define INSTALLED_MODULE \
	"-packages[/\\\\]\\K(?!IPython|ipykernel|tornado|traitlets)[A-Za-z]\\w*(?=[/\\\\.])"

#define WORD "(?<![\\\\\\w])[A-Za-z]\\w+|(?<=\\\\[a-zA-Z])[A-Za-z]\\w+"
#define COMMONPLACE                                                                                \
	"^(?:\\w*(?:Error|Exception)|SIG[A-Z]+|(?i)signal|segmentation|fault|core|dumped|aborted|" \
	"killed|timeout|fatal|python|error|exit|status|assertion|failed)$"
#define FAILURE                                                                                    \
	"^(?!#|\").*(?:Traceback \\(most recent|\\w(?:Error|Exception)(?::|$)|Segmentation fault|" \
	"core dumped|Fatal Python error|Check failed|\\bSIG(?:SEGV|ABRT|BUS|ILL|FPE|KILL)\\b)"

static char *replace_all(const char *pattern, const char *text, const char *replacement)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
	char *replaced = g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);

	return replaced ? replaced : g_strdup(text);
}

static const char *append_line(GString *out, const char *line)
{
	const char *end = strchrnul(line, '\n');

	g_string_append_len(out, line, end - line);
	return *end ? end + 1 : end;
}

static char *unwrap(const char *lines)
{
	GString *out = g_string_new(NULL);

	while (*lines) {
		lines = append_line(out, lines);

		const char *next = lines;

		for (int i = 1; i < WRAPPED_LINES; i++)
			next = append_line(out, next);
		g_string_append_c(out, '\n');
	}
	return g_string_free(out, FALSE);
}

PastedLog *pasted_log_new(const char *text)
{
	PastedLog *log = g_new0(PastedLog, 1);
	g_autoptr(GString) spaced = g_string_new(text);

	/* What was copied from a web page may have spaces that do not break. */
	g_string_replace(spaced, "\u00a0", " ", 0);

	g_autofree char *plain = replace_all(COLOUR, spaced->str, "");
	g_autofree char *trimmed = replace_all(MARGIN, plain, "");

	log->lines = g_utf8_make_valid(trimmed, -1);
	log->unwrapped = unwrap(log->lines);
	return log;
}

void pasted_log_free(PastedLog *log)
{
	if (!log)
		return;
	g_free(log->lines);
	g_free(log->unwrapped);
	g_free(log);
}

gboolean pasted_log_shows_failure(const PastedLog *log)
{
	return g_regex_match_simple(FAILURE, log->lines, G_REGEX_MULTILINE, 0);
}

static char *search(const char *pattern, const char *text)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	return regex && g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

char *pasted_log_script(const PastedLog *log)
{
	return search(
		"^File "
		"\"(?![^\"]*(-packages|/lib/python3))([^\"]*[/\\\\])?\\K[^\"/\\\\]+\\.py(?=\")",
		log->lines);
}

/* A module's name is mostly its distribution's too, and the user is asked to check. */
GStrv pasted_log_packages(const PastedLog *log)
{
	g_autoptr(GRegex) regex = g_regex_new(INSTALLED_MODULE, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	GPtrArray *names = g_ptr_array_new();

	for (g_regex_match(regex, log->lines, 0, &match);
	     g_match_info_matches(match) && names->len < MOST_PACKAGES;
	     g_match_info_next(match, NULL)) {
		g_autofree char *name = g_match_info_fetch(match, 0);

		texts_add_once(names, name);
	}
	return texts_to_sorted_strv(names);
}

/* A line may have been broken at a space, which is then lost, or within a word. */
static char *search_log(const PastedLog *log, const char *pattern)
{
	char *found = search(pattern, log->lines);

	if (found)
		return found;

	g_autofree char *tolerant = replace_all(" (?![?*+{])", pattern, " ?");
	return search(tolerant, log->unwrapped);
}

/* Counts only what the pattern spells out: a wildcard matches anything, and so proves nothing. */
static guint count_telling_words(const char *pattern, const char *matched, guint *letters)
{
	g_autoptr(GRegex) words = g_regex_new(WORD, 0, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	guint count = 0;

	for (g_regex_match(words, pattern, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *word = g_match_info_fetch(match, 0);

		if (strstr(matched, word) && !g_regex_match_simple(COMMONPLACE, word, 0, 0)) {
			*letters += (guint)strlen(word);
			count++;
		}
	}
	return count;
}

/* By the first word of a name, so that tensorflow-cpu is found as tensorflow. */
static gboolean mentions_requirement(const PastedLog *log, const Case *subject)
{
	for (char **requirement = subject->requirements; *requirement; requirement++) {
		int length = (int)strspn(*requirement, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS);
		g_autofree char *word = g_strdup_printf("\\b%.*s", length, *requirement);

		if (length > 0 && g_regex_match_simple(word, log->lines, G_REGEX_CASELESS, 0))
			return TRUE;
	}
	return FALSE;
}

LogMatch pasted_log_match(const PastedLog *log, const Case *subject, const KnownFailure *known)
{
	const char *pattern = known->pattern ? known->pattern : subject->pattern;
	g_autofree char *text = pattern ? search_log(log, pattern) : NULL;
	guint letters = 0;

	if (!text)
		return (LogMatch){ 0 };

	g_autofree char *own_words = replace_all(SIGNATURE_COMPARISON, text, "");
	guint words = count_telling_words(pattern, own_words, &letters);
	gboolean mentioned = mentions_requirement(log, subject);
	gboolean is_telling = letters >= TELLING_LETTERS || (words >= 2 && mentioned);
	g_autofree char *clue = known->mentions ? search(known->mentions, log->lines) : NULL;

	if (words == 0 && !mentioned)
		return (LogMatch){ 0 };
	return (LogMatch){
		.text = g_steal_pointer(&text),
		.score = letters + (mentioned ? TELLING_LETTERS : 0),
		.strong = known->mentions ? clue != NULL : is_telling,
	};
}
