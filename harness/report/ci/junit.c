#include "report/ci/night_outputs.h"
#include "report/clip.h"
#include "report/phrase.h"

enum {
	MESSAGE_CHARACTERS = 1000,
	LOG_LINES = 100,
	LOG_CHARACTERS = 8000,
};

typedef struct {
	guint tests;
	guint failures;
	guint errors;
	guint skipped;
	double seconds;
} Totals;

typedef struct {
	GString *text;
	gboolean in_attribute;
} Xml;

/* What XML 1.0 cannot hold becomes U+FFFD. */
static void append_escaped(Xml *xml, const char *text)
{
	/* A parser turns the white space of an attribute into blanks. */
	const char *special = xml->in_attribute ? "<>&\"\n\t" : "<>&";
	g_autofree char *printable = clip_printable(text);

	for (const char *at = printable; *at; at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);

		if (strchr(special, *at))
			g_string_append_printf(xml->text, "&#%u;", character);
		else if (character == 0xFFFE || character == 0xFFFF)
			g_string_append_unichar(xml->text, 0xFFFD);
		else
			g_string_append_unichar(xml->text, character);
	}
}

static void append_number(Xml *xml, double number)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	g_string_append(xml->text, g_ascii_formatd(digits, sizeof(digits), "%.3f", number));
}

/*
 * As printf() with only %s, %u and %f, which gives three decimals. Markup can come only from a
 * string literal, and every argument is escaped. Put attributes in double quotes.
 */
#define xml_add(xml, ...) xml_add_literal(xml, "" __VA_ARGS__)

G_GNUC_PRINTF(2, 3) static void xml_add_literal(Xml *xml, const char *markup, ...)
{
	va_list arguments;

	va_start(arguments, markup);
	for (const char *at = markup; *at; at++) {
		if (*at == '"')
			xml->in_attribute = !xml->in_attribute;
		if (*at != '%')
			g_string_append_c(xml->text, *at);
		else if (*++at == 's')
			append_escaped(xml, va_arg(arguments, const char *));
		else if (*at == 'u')
			g_string_append_printf(xml->text, "%u", va_arg(arguments, unsigned));
		else if (*at == 'f')
			append_number(xml, va_arg(arguments, double));
		else
			g_assert_not_reached();
	}
	va_end(arguments);
}

/* As pytest does with an expected failure, so that what fails here is what fails the job. */
static gboolean is_skipped(const NightResult *result)
{
	return !result->regression && result->state != NIGHT_PASSING &&
	       result->state != NIGHT_FIXED && result->state != NIGHT_DISRUPTED;
}

static double seconds_of(const NightResult *result)
{
	if (result->test)
		return result->seconds;
	return result->outcome && !result->reused ? result->outcome->seconds : 0;
}

static Totals total_of_track(const Night *night, const NightTrack *track)
{
	Totals totals = { 0 };

	if (track->problem)
		totals = (Totals){ .tests = 1, .errors = track->outage, .skipped = !track->outage };
	for (guint i = 0; i < night->results->len; i++) {
		const NightResult *result = night->results->pdata[i];

		if (result->track != track)
			continue;
		totals.tests++;
		totals.failures += result->regression;
		totals.errors += result->state == NIGHT_DISRUPTED;
		totals.skipped += is_skipped(result);
		totals.seconds += seconds_of(result);
	}
	return totals;
}

static Totals total_of_night(const Night *night)
{
	guint unjudged = night_verdict(night) == NIGHT_NOTHING_JUDGED;
	Totals totals = { .tests = unjudged, .errors = unjudged };

	for (guint i = 0; i < night->tracks->len; i++) {
		Totals more = total_of_track(night, night->tracks->pdata[i]);

		totals.tests += more.tests;
		totals.failures += more.failures;
		totals.errors += more.errors;
		totals.skipped += more.skipped;
		totals.seconds += more.seconds;
	}
	return totals;
}

static void add_totals(Xml *xml, Totals totals)
{
	xml_add(xml, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" time=\"%f\"",
		totals.tests, totals.failures, totals.errors, totals.skipped, totals.seconds);
}

static void open_suite(Xml *xml, const Night *night, const char *name, Totals totals)
{
	g_autoptr(GDateTime) started = g_date_time_new_from_unix_utc(night->started);
	g_autofree char *timestamp = started ? g_date_time_format(started, "%FT%T") : NULL;

	xml_add(xml, "  <testsuite name=\"%s\" timestamp=\"%s\"", name, timestamp);
	add_totals(xml, totals);
	xml_add(xml, ">\n");
}

static void add_verdict(Xml *xml, const NightResult *result)
{
	g_autofree char *finding = phrase_finding(result, MESSAGE_CHARACTERS);
	g_autofree char *explanation = phrase_explanation(result);
	const char *subject = result->script == SCRIPT_TWIN ? "the twin: " : "";

	if (result->regression)
		xml_add(xml,
			"      <failure type=\"regression\" message=\"%s%s\">%s%s\n%s</failure>\n",
			subject, finding, subject, finding, explanation);
	else if (result->state == NIGHT_DISRUPTED)
		xml_add(xml, "      <error type=\"outage\" message=\"%s%s\"/>\n", subject, finding);
	else if (is_skipped(result))
		xml_add(xml, "      <skipped message=\"%s: %s%s\">%s</skipped>\n",
			night_state_words(result->state), subject, finding, explanation);
}

static void add_result(Xml *xml, const NightResult *result)
{
	const Outcome *outcome = result->outcome;

	xml_add(xml, "    <testcase classname=\"%s", result->track->name);
	if (result->test)
		xml_add(xml, ".%s", result->name);
	xml_add(xml, "\" name=\"%s [%s]\" time=\"%f\"", phrase_subject(result), result->target,
		seconds_of(result));
	if (result->path)
		xml_add(xml, " file=\"%s\"", result->path);
	xml_add(xml,
		">\n      <properties>\n"
		"        <property name=\"state\" value=\"%s\"/>\n"
		"        <property name=\"target\" value=\"%s\"/>\n"
		"        <property name=\"target_title\" value=\"%s\"/>\n"
		"      </properties>\n",
		night_state_name(result->state), result->target, result->target_title);
	add_verdict(xml, result);
	if (outcome && outcome->status != STATUS_PASS && outcome->log) {
		g_autofree char *tail = clip_tail(outcome->log, LOG_LINES, LOG_CHARACTERS);

		xml_add(xml, "      <system-out>%s</system-out>\n", tail);
	}
	xml_add(xml, "    </testcase>\n");
}

static void add_problem(Xml *xml, const NightTrack *track)
{
	xml_add(xml, "    <testcase classname=\"%s\" name=\"(the track)\" time=\"0\">\n",
		track->name);
	if (track->outage)
		xml_add(xml, "      <error type=\"outage\" message=\"%s\"/>\n", track->problem);
	else
		xml_add(xml, "      <skipped message=\"%s\"/>\n", track->problem);
	xml_add(xml, "    </testcase>\n");
}

static void add_track(Xml *xml, const Night *night, const NightTrack *track)
{
	open_suite(xml, night, track->name, total_of_track(night, track));
	if (track->problem)
		add_problem(xml, track);
	for (guint i = 0; i < night->results->len; i++) {
		const NightResult *result = night->results->pdata[i];

		if (result->track == track)
			add_result(xml, result);
	}
	xml_add(xml, "  </testsuite>\n");
}

/* Tests that were all skipped would read as a success. */
static void add_nothing_judged(Xml *xml, const Night *night)
{
	g_autofree char *headline = phrase_headline(night);

	open_suite(xml, night, "lastgood", (Totals){ .tests = 1, .errors = 1 });
	xml_add(xml,
		"    <testcase classname=\"lastgood\" name=\"(the night)\" time=\"0\">\n"
		"      <error type=\"nothing_judged\" message=\"%s\"/>\n"
		"    </testcase>\n"
		"  </testsuite>\n",
		headline);
}

char *night_to_junit(const Night *night)
{
	Xml *xml = &(Xml){ .text = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n") };

	xml_add(xml, "<testsuites name=\"lastgood nightly\"");
	add_totals(xml, total_of_night(night));
	xml_add(xml, ">\n");
	for (guint i = 0; i < night->tracks->len; i++)
		add_track(xml, night, night->tracks->pdata[i]);
	if (night_verdict(night) == NIGHT_NOTHING_JUDGED)
		add_nothing_judged(xml, night);
	xml_add(xml, "</testsuites>\n");
	return g_string_free(xml->text, FALSE);
}
