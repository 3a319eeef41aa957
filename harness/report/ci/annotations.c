#include "report/ci/night_outputs.h"
#include "report/clip.h"
#include "report/phrase.h"

/* GitHub shows ten annotations of each level for a step, and 4096 characters of a message. */
enum {
	MOST_OF_A_LEVEL = 10,
	TITLE_CHARACTERS = 200,
	MESSAGE_CHARACTERS = 2000, /* it counts in UTF-16, where one of ours may be two */
	FINDING_CHARACTERS = 200,
	MOST_CASES_LISTED = 8,
};

/* The annotations of one level. */
typedef struct {
	const char *name;
	GPtrArray *lines;
} Level;

/* The runner decodes "%25", "%0A" and "%0D", and in a property "%3A" and "%2C" too. */
static void append_escaped(GString *out, const char *text, const char *special, glong characters)
{
	g_autofree char *printable = g_strchomp(clip_printable(text));

	if (g_utf8_strlen(printable, -1) > characters)
		*g_utf8_offset_to_pointer(printable, characters) = '\0';
	for (const char *at = printable; *at; at++) {
		if (strchr(special, *at))
			g_string_append_printf(out, "%%%02X", (unsigned)*at);
		else
			g_string_append_c(out, *at);
	}
}

static void annotate(Level *level, const char *file, const char *title, const char *message)
{
	GString *line = g_string_new(NULL);

	g_string_printf(line, "::%s title=", level->name);
	append_escaped(line, title, "%\n:,", TITLE_CHARACTERS);
	if (file) {
		g_string_append(line, ",file=");
		append_escaped(line, file, "%\n:,", MESSAGE_CHARACTERS);
	}
	g_string_append(line, "::");
	append_escaped(line, message, "%\n", MESSAGE_CHARACTERS);
	g_ptr_array_add(level->lines, g_string_free(line, FALSE));
}

static void append_result(GString *message, const NightResult *result)
{
	g_autofree char *finding = phrase_finding(result, FINDING_CHARACTERS);

	g_string_append_printf(message, "%s%s in %s, on %s%s%s\n", phrase_subject(result),
			       result->script == SCRIPT_TWIN ? " (twin)" : "", result->track->name,
			       result->target, *finding ? ": " : "", finding);
}

static void annotate_cause(Level *level, const Night *night, const NightCause *cause)
{
	g_autoptr(GPtrArray) results = night_results_of(night, cause);
	g_autofree char *title = phrase_breakage(night, cause);
	g_autofree char *commands = phrase_pin_commands(cause);
	g_autoptr(GString) message = g_string_new(NULL);
	const char *file = NULL;
	guint broken = 0;

	/* The log shows no title, so the message repeats it. */
	g_string_printf(message, "%s.\n", title);
	if (*commands)
		g_string_append_printf(message, "Pin (%s): %s\n", phrase_pin_trust(cause),
				       commands);
	for (guint i = 0; i < results->len; i++) {
		const NightResult *result = results->pdata[i];

		if (!result->regression || ++broken > MOST_CASES_LISTED)
			continue;
		file = file ? file : result->path;
		append_result(message, result);
	}
	if (broken > MOST_CASES_LISTED)
		g_string_append_printf(message, "and %u more", broken - MOST_CASES_LISTED);
	if (broken > 0)
		annotate(level, file, title, message->str);
}

static void annotate_result(Level *level, const NightResult *result, const char *what)
{
	g_autofree char *title = g_strconcat(phrase_subject(result), " ", what, NULL);
	g_autofree char *explanation = phrase_explanation(result);
	g_autoptr(GString) message = g_string_new(NULL);

	append_result(message, result);
	if (result->state == NIGHT_NEW)
		g_string_append(message, explanation);
	annotate(level, result->path, title, message->str);
}

static void annotate_results(Level *errors, Level *warnings, Level *notices, const Night *night)
{
	for (guint i = 0; i < night->results->len; i++) {
		const NightResult *result = night->results->pdata[i];

		if (result->regression && result->causes->len == 0)
			annotate_result(errors, result, "broke");
		else if (!result->regression && result->state == NIGHT_NEW)
			annotate_result(warnings, result, "fails, but is not a regression");
		else if (result->state == NIGHT_DISRUPTED)
			annotate_result(errors, result, "fails because of an outage");
		else if (result->state == NIGHT_FLAKY)
			annotate_result(warnings, result, "is flaky");
		else if (result->state == NIGHT_FIXED)
			annotate_result(notices, result, "is fixed");
	}
}

/* The first result of a track, if none of them could be judged. */
static const NightResult *find_unjudged(const Night *night, const NightTrack *track)
{
	const NightResult *first = NULL;

	for (guint i = 0; i < night->results->len; i++) {
		const NightResult *result = night->results->pdata[i];

		if (result->track == track && result->state != NIGHT_UNTESTABLE)
			return NULL;
		if (result->track == track && !first)
			first = result;
	}
	return first;
}

static void annotate_tracks(Level *errors, Level *warnings, const Night *night)
{
	for (guint i = 0; i < night->tracks->len; i++) {
		const NightTrack *track = night->tracks->pdata[i];
		g_autofree char *title = g_strdup_printf("The track %s is incomplete", track->name);
		const NightResult *unjudged = find_unjudged(night, track);
		g_autofree char *lost = phrase_lost_history(track);

		if (track->history_lost)
			annotate(warnings, NULL, "There is no history", lost);
		if (track->problem)
			annotate(track->outage ? errors : warnings, NULL, title, track->problem);
		else if (unjudged)
			annotate_result(
				warnings, unjudged,
				"could not be tested, nor could anything else in its track");
	}
}

static void append_level(GString *out, const Level *level)
{
	guint count = level->lines->len;
	guint shown = count > MOST_OF_A_LEVEL ? MOST_OF_A_LEVEL - 1 : count;

	for (guint i = 0; i < shown; i++)
		g_string_append_printf(out, "%s\n", (const char *)level->lines->pdata[i]);
	if (shown < count)
		g_string_append_printf(out, "::%s title=More::%u more are in the report\n",
				       level->name, count - shown);
}

char *night_to_annotations(const Night *night)
{
	Level levels[] = { { .name = "error" }, { .name = "warning" }, { .name = "notice" } };
	Level *errors = &levels[0];
	Level *warnings = &levels[1];
	Level *notices = &levels[2];
	GString *out = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
		levels[i].lines = g_ptr_array_new_with_free_func(g_free);

	for (guint i = 0; i < night->causes->len; i++)
		annotate_cause(errors, night, night->causes->pdata[i]);
	annotate_tracks(errors, warnings, night);
	annotate_results(errors, warnings, notices, night);
	if (night_ran_no_test(night))
		annotate(errors, NULL, "No test ran", "No test ran; the summary says why.");
	else if (night_verdict(night) == NIGHT_NOTHING_JUDGED)
		annotate(errors, NULL, "Nothing could be judged",
			 "No case could be judged in any track; the summary says why.");

	for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
		append_level(out, &levels[i]);
		g_ptr_array_unref(levels[i].lines);
	}
	return g_string_free(out, FALSE);
}
