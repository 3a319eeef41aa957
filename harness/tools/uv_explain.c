/* uv exits 1 for "no solution" and for a refused password alike, so its words decide. */
#include "tools/uv.h"

#include "base/error.h"
#include "base/secrets.h"
#include "base/text_find.h"

enum {
	SUMMARY_CHARACTERS = 700
};

/* In uv's own words. A build's output may say anything. */
#define ABOUT_THE_INDEX                                                                      \
	"401 Unauthorized|403 Forbidden|HTTP status|Failed to fetch|error sending request|"  \
	"error decoding response|network was disabled|Network connectivity is disabled|"     \
	"Failed to extract|Failed to read from zip|Hash mismatch|timed out|network timeout|" \
	"Git operation failed|\\(os error \\d+\\)"
#define ABOUT_THE_MACHINE "No space left on device|Disk quota exceeded|Cannot allocate memory"
#define ABOUT_THE_VERSIONS                                                        \
	"No solution found|Failed to (download and )?build|The wheel is invalid|" \
	"is incompatible with the current platform|is not compatible with|"       \
	"does(n't| not) match|requires Python"

#define ABOUT_WHAT_IS_MISSING                                     \
	"(?|(\\w[\\w.-]*) was not found in the package registry|" \
	"there (?:is no version|are no versions) of (\\w[\\w.-]*\\w|\\w))"

#define ABOUT_A_BUILD                                                                   \
	"(?|^Failed to (?:download and )?build `([\\w.-]+==[^`]+)`.*The build backend|" \
	"([\\w.-]+==[\\w.!+]+) has invalid metadata)"

/* The last line of a traceback, or what a tool says when it gives up. */
#define ERROR_LINE "^(([\\w.]*(Error|Exception)|error)\\b|\\w+(\\.\\w+)*\\.[A-Z]\\w+: )"

/* What uv says of options that we passed, and not the user. */
static const struct {
	const char *pattern, *replacement;
} our_options[] = {
	{ " Consider using `exclude-newer-package`[^.]*\\.", "" },
	{ "was filtered by `exclude-newer` to only include packages uploaded",
	  "is limited to the releases uploaded" },
	{ "Wheels are required for (`[^`]+`) because building from source is disabled[^)]*\\)",
	  "\\1 has only a source archive for this Python" },
	{ " \\(try: `--prerelease[^)]*\\)", "" },
};

static gboolean mentions(const char *text, const char *pattern)
{
	return g_regex_match_simple(pattern, text, 0, 0);
}

static const char *skip_label(const char *line)
{
	static const char *const labels[] = { "error: ", "cause: ", "Caused by: ", "hint: ",
					      "× ",      "╰─▶ ",    "├─▶ ",        "│" };

	for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
		if (g_str_has_prefix(line, labels[i]))
			return line + strlen(labels[i]);
	}
	return line;
}

typedef struct {
	GString *own;        /* from the first error on, as one line */
	char *build_error;   /* the last such line of a build's output; or NULL */
	int builds_underway; /* started and not finished */
} Message;

static void message_add_line(Message *message, const char *line)
{
	GString *own = message->own;
	const char *text = skip_label(line);

	if (own->len > 0)
		g_string_append(own,
				text == line || strchr(".:", own->str[own->len - 1]) ? " " : ": ");
	g_string_append(own, text);
}

static void message_read(Message *message, const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	/* `uv build` shows what a build prints as it comes, and its own error after that. */
	gboolean is_streamed = g_str_has_prefix(text, "Building wheel");
	gboolean in_build_output = is_streamed;

	message->builds_underway = is_streamed;
	for (size_t i = 0; lines[i]; i++) {
		const char *line = g_strstrip(lines[i]);

		if (is_streamed && g_str_has_prefix(line, "error: Failed to build"))
			in_build_output = FALSE;
		/* uv's hints about a build are about its own options. */
		if (g_str_has_prefix(line, "hint: ") &&
		    strstr(message->own->str, "The build backend"))
			break;
		if (strcmp(line, "[stdout]") == 0 || strcmp(line, "[stderr]") == 0) {
			in_build_output = TRUE;
		} else if (in_build_output) {
			/* A setup.py that exits with a message prints nothing before it. */
			if (mentions(line, ERROR_LINE) || (is_streamed && i == 1)) {
				g_free(message->build_error);
				message->build_error = g_strdup(line);
			}
		} else if (message->own->len > 0 || mentions(line, "^(error:|×)")) {
			if (*line)
				message_add_line(message, line);
		} else {
			message->builds_underway += g_str_has_prefix(line, "Building ");
			message->builds_underway -= g_str_has_prefix(line, "Built ");
		}
	}
}

static void hide_our_options(GString *summary)
{
	for (size_t i = 0; i < G_N_ELEMENTS(our_options); i++) {
		g_autoptr(GRegex) regex = g_regex_new(our_options[i].pattern, G_REGEX_RAW, 0, NULL);
		g_autofree char *reworded = g_regex_replace(regex, summary->str, -1, 0,
							    our_options[i].replacement, 0, NULL);

		g_string_assign(summary, reworded);
	}
}

static char *message_summary(const Message *message, const char *text)
{
	g_autofree char *whole = secrets_hide(message->own->len > 0 ? message->own->str : text);
	g_autofree char *build_error =
		message->build_error ? secrets_hide(message->build_error) : NULL;
	GString *summary = g_string_new(g_strstrip(whole));

	hide_our_options(summary);
	if (g_utf8_strlen(summary->str, -1) > SUMMARY_CHARACTERS) {
		const char *end = g_utf8_offset_to_pointer(summary->str, SUMMARY_CHARACTERS);

		g_string_truncate(summary, (gsize)(end - summary->str));
		g_string_append(summary, " [...]");
	}
	if (build_error)
		g_string_append_printf(summary, ": %s", build_error);
	g_string_replace(summary, "No solution found when resolving dependencies: Because",
			 "no solution: because", 1);
	if (g_str_has_suffix(summary->str, "."))
		g_string_truncate(summary, summary->len - 1);
	return g_string_free(summary, FALSE);
}

void uv_explain(const char *text, gboolean timed_out, GError **error)
{
	g_autoptr(GString) own = g_string_new(NULL);
	Message message = { .own = own };

	message_read(&message, text);

	g_autofree char *summary = message_summary(&message, text);
	g_free(message.build_error);

	if (timed_out && message.builds_underway > 0)
		error_unavailable(error, "a build from source timed out");
	else if (timed_out)
		error_infrastructure(error, "uv timed out; check the network, then try again");
	else if (mentions(text, ABOUT_THE_MACHINE))
		error_infrastructure(error, "uv ran out of room (%s); free some, then try again",
				     summary);
	else if (mentions(own->str, "401 Unauthorized|403 Forbidden"))
		error_infrastructure(
			error,
			"the index refuses access; check its address and your credentials "
			"(uv: %s)",
			strstr(summary, "An index") ? strstr(summary, "An index") : summary);
	else if (mentions(own->str, ABOUT_THE_INDEX) || !mentions(own->str, ABOUT_THE_VERSIONS))
		error_infrastructure(
			error, "uv failed (%s); check the index and the network, then try again",
			*summary ? summary : "it said nothing");
	else
		error_unavailable(error, "%s", summary);
}

char *uv_find_missing(const GError *failure)
{
	if (!g_error_matches(failure, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE))
		return NULL;
	return text_first_group(ABOUT_WHAT_IS_MISSING, failure->message);
}

Package *uv_find_unbuilt(const GError *failure)
{
	g_autofree char *pin = text_first_group(ABOUT_A_BUILD, failure->message);
	g_auto(GStrv) parts = pin ? g_strsplit(pin, "==", 2) : NULL;

	return parts ? package_new(KIND_PYPI, parts[0], parts[1]) : NULL;
}
