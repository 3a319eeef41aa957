#include "report/night_report.h"

#include "report/clip.h"
#include "report/phrase.h"
#include "report/sequels.h"
#include "report/text/style.h"

/* More than these are only counted. */
#define CHANGES_SHOWN 6
#define TESTS_SHOWN 10

typedef struct {
	const Night *night;
	GString *out;
	gboolean colour;
} Writer;

static void write_changes(const Writer *writer, const NightTrack *track)
{
	g_autofree char *changes = night_describe_changes(track->changes);

	if (!track->manifest_hash)
		say(writer, STYLE_WARNING, "not resolved");
	else if (track->first)
		say(writer, STYLE_PLAIN, "its first night");
	else if (track->changes->len == 0)
		say(writer, STYLE_PLAIN, "no change");
	else if (track->changes->len > CHANGES_SHOWN)
		say(writer, STYLE_PLAIN, "%u changes in %s", track->changes->len,
		    track->manifest_path);
	else
		say(writer, STYLE_PLAIN, "%s", changes);
}

static void write_track(const Writer *writer, const NightTrack *track)
{
	say(writer, STYLE_BOLD, "%s: ", track->name);
	write_changes(writer, track);
	if (track->commit)
		say(writer, STYLE_DIM, " (commit %.10s)", track->commit);
	say(writer, STYLE_PLAIN, "\n");
	if (track->problem)
		say(writer, STYLE_WARNING, "    %s\n", track->problem);
}

static Style style_of(const NightResult *result)
{
	if (result->regression)
		return STYLE_BAD;
	return result->state == NIGHT_FIXED ? STYLE_GOOD : STYLE_WARNING;
}

static void write_state(const Writer *writer, const NightResult *result)
{
	say(writer, style_of(result), "%s",
	    result->regression ? "new regression" : night_state_words(result->state));
	if (result->state == NIGHT_STILL_FAILING && result->since) {
		g_autofree char *time = phrase_time(result->since);

		say(writer, STYLE_PLAIN, " since %.10s", time);
	}
	if (result->bisection)
		say(writer, STYLE_DIM, " (bisection:%" G_GINT64_FORMAT ")", result->bisection);
	say(writer, STYLE_PLAIN, "\n");
}

static void write_result(const Writer *writer, const NightResult *result)
{
	const Outcome *outcome = result->outcome;

	say(writer, STYLE_PLAIN, "  %s%s", phrase_subject(result),
	    result->script == SCRIPT_TWIN ? " (twin)" : "");
	say(writer, STYLE_DIM, " in %s on %s: ", result->track->name, result->target);
	write_state(writer, result);
	if (outcome && outcome->signature && result->state != NIGHT_UNTESTABLE) {
		g_autofree char *message = clip_folders(outcome_summary(outcome));

		say(writer, STYLE_PLAIN, "      %s\n", message);
	}
	if (result->detail)
		say(writer, STYLE_DIM, "      %s\n", result->detail);
	if (result->unexplained)
		say(writer, STYLE_DIM, "      no cause found: %s\n", result->unexplained);
}

static void write_results(const Writer *writer, const GPtrArray *results)
{
	guint tests = 0;

	for (guint i = 0; i < results->len; i++) {
		const NightResult *result = results->pdata[i];

		if (!result->test || ++tests <= TESTS_SHOWN)
			write_result(writer, result);
	}
	if (tests > TESTS_SHOWN)
		say(writer, STYLE_DIM, "  and %u more; the report has every test\n",
		    tests - TESTS_SHOWN);
}

static void write_sequels(const Writer *writer, const NightCause *cause)
{
	for (guint i = 0; i < cause->upstreams->len; i++) {
		const Upstream *upstream = cause->upstreams->pdata[i];
		g_autofree char *headline = upstream_headline(upstream);

		say(writer, STYLE_PLAIN, "  Upstream in %s: %s\n", upstream->name,
		    headline ? headline : upstream->reason);
	}
	if (cause->reduction) {
		g_autofree char *headline = reduction_headline(cause->reduction);

		say(writer, STYLE_PLAIN, "  Minimal case in %s: %s\n", cause->reduction->folder,
		    headline);
	}
}

static void write_cause(const Writer *writer, const NightCause *cause)
{
	g_autoptr(GPtrArray) results = night_results_of(writer->night, cause);
	g_autofree char *breakage = phrase_breakage(writer->night, cause);
	g_autofree char *coupled = night_describe_changes(cause->coupled);

	say(writer, STYLE_BOLD, "\n%s", breakage);
	if (*coupled)
		say(writer, STYLE_PLAIN, " (together with %s)", coupled);
	say(writer, STYLE_PLAIN, "\n");
	write_results(writer, results);
	write_sequels(writer, cause);
	if (cause->pins->len == 0)
		return;
	say(writer, STYLE_PLAIN, "  Pin this (%s):\n", phrase_pin_trust(cause));

	g_autofree char *commands = phrase_pin_commands(cause);
	g_auto(GStrv) lines = g_strsplit(commands, "\n", -1);

	for (char **line = lines; *line; line++)
		say(writer, STYLE_ACCENT, "    %s\n", *line);
}

/* A failure that is known, and no news, is only counted. */
static gboolean is_expected(const NightResult *result)
{
	return result->state == NIGHT_STILL_FAILING && result->known;
}

/* Worst first. An outage has been told with its track. */
static void write_others(const Writer *writer)
{
	const GPtrArray *results = writer->night->results;
	const char *gap = "\n";

	for (NightState state = 0; state < NIGHT_PASSING; state++) {
		g_autoptr(GPtrArray) listed = g_ptr_array_new();

		for (guint i = 0; i < results->len; i++) {
			NightResult *result = results->pdata[i];

			if (result->state != state || result->causes->len > 0 ||
			    is_expected(result) || night_result_is_usual_skip(result) ||
			    (result->track->problem && !result->outcome && !result->test))
				continue;
			say(writer, STYLE_PLAIN, "%s", gap);
			g_ptr_array_add(listed, result);
			gap = "";
		}
		write_results(writer, listed);
	}
}

static void write_verdict(const Writer *writer)
{
	guint regressions = night_count_regressions(writer->night);

	switch (night_verdict(writer->night)) {
	case NIGHT_REGRESSED:
		say(writer, STYLE_BAD, "%u new regression%s.", regressions,
		    phrase_plural(regressions));
		break;
	case NIGHT_OUTAGE:
		say(writer, STYLE_WARNING,
		    night_has_track_outage(writer->night)
			    ? "An outage cut the night short; the next night runs what was missed."
			    : "The failures come from an outage, not a regression; the next night "
			      "tries again.");
		break;
	case NIGHT_NOTHING_JUDGED:
		say(writer, STYLE_WARNING,
		    night_ran_no_test(writer->night) ? "No test ran." : "Nothing could be judged.");
		break;
	case NIGHT_GREEN:
	case NIGHT_VERDICT_COUNT:
		say(writer, STYLE_GOOD, "No new regression.");
		break;
	}
}

static void write_counts(const Writer *writer)
{
	const GPtrArray *results = writer->night->results;
	const char *separator = " ";
	guint expected = 0;
	guint reused = 0;

	for (guint i = 0; i < results->len; i++) {
		expected += is_expected(results->pdata[i]);
		reused += ((const NightResult *)results->pdata[i])->reused;
	}
	for (NightState state = 0; state < NIGHT_STATE_COUNT; state++) {
		guint count = night_count(writer->night, state);

		if (count == 0)
			continue;
		say(writer, STYLE_PLAIN, "%s%u %s", separator, count, night_state_words(state));
		if (state == NIGHT_STILL_FAILING && expected > 0)
			say(writer, STYLE_PLAIN, " (%u known)", expected);
		separator = ", ";
	}
	if (reused > 0)
		say(writer, STYLE_DIM, "; %u not run again, because nothing changed", reused);
	say(writer, STYLE_PLAIN, "%s\n", results->len > 0 ? "." : "");
}

/* Just before the verdict, which it puts in doubt. */
static void write_lost_history(const Writer *writer, const NightTrack *track)
{
	g_autofree char *warning = phrase_lost_history(track);

	if (track->history_lost)
		say(writer, STYLE_BAD, "NO HISTORY. %s\n\n", warning);
}

char *night_to_text(const Night *night, gboolean colour)
{
	const Writer writer = { night, g_string_new(NULL), colour };

	for (guint i = 0; i < night->tracks->len; i++)
		write_track(&writer, night->tracks->pdata[i]);
	for (guint i = 0; i < night->causes->len; i++)
		write_cause(&writer, night->causes->pdata[i]);
	write_others(&writer);
	g_string_append_c(writer.out, '\n');
	for (guint i = 0; i < night->tracks->len; i++)
		write_lost_history(&writer, night->tracks->pdata[i]);
	write_verdict(&writer);
	write_counts(&writer);
	return g_string_free(writer.out, FALSE);
}
