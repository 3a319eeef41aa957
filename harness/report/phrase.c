#include "report/phrase.h"

#include "report/clip.h"
#include "report/text/pins.h"

char *phrase_release(const Package *package, const char *otherwise)
{
	return package ? package_describe_release(package) : g_strdup(otherwise);
}

static void append_change(GString *out, const Change *change)
{
	g_autofree char *from = phrase_release(change->from, NULL);
	g_autofree char *to = phrase_release(change->to, NULL);

	g_string_append_printf(out, "%s ", change_subject(change)->name);
	if (!from || !to)
		g_string_append_printf(out, "%s was %s", to ? to : from, to ? "added" : "removed");
	else if (strcmp(from, to) == 0)
		g_string_append_printf(out, "%s changed its build", to);
	else
		g_string_append_printf(out, "went from %s to %s", from, to);
}

char *phrase_changes(const GPtrArray *changes)
{
	GString *out = g_string_new(NULL);

	for (guint i = 0; i < changes->len; i++) {
		if (i > 0)
			g_string_append(out, i + 1 == changes->len ? " and " : ", ");
		append_change(out, changes->pdata[i]);
	}
	return g_string_free(out, FALSE);
}

char *phrase_commands(const GPtrArray *changes, const char *pip_options)
{
	const PinStyle style = { .flush_left = TRUE, .pip_options = pip_options };
	GString *commands = g_string_new(NULL);

	pins_append(commands, &style, changes);
	return g_strchomp(g_string_free(commands, FALSE));
}

char *phrase_pin_commands(const NightCause *cause)
{
	return phrase_commands(cause->pins, cause->pip_options);
}

const char *phrase_plural(guint count)
{
	return count == 1 ? "" : "s";
}

char *phrase_time(gint64 unix_time)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(unix_time);

	return time ? g_date_time_format(time, "%Y-%m-%d %H:%M") : g_strdup("");
}

const char *phrase_subject(const NightResult *result)
{
	return result->test ? result->test : result->name;
}

char *phrase_lost_history(const NightTrack *track)
{
	return g_strdup_printf(
		"No earlier night of %s is in .lastgood/, so no failure counts as a regression "
		"tonight. If this track has run before, the history was lost: keep .lastgood/ "
		"between nights, for example in your CI's cache.",
		track->name);
}

static guint count_broken(const Night *night, const NightCause *cause, gboolean tests)
{
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < night->results->len; i++) {
		const NightResult *result = night->results->pdata[i];

		if (result->regression && (result->test != NULL) == tests &&
		    (!cause || g_ptr_array_find(result->causes, cause, NULL)))
			g_hash_table_add(names, (char *)phrase_subject(result));
	}
	return g_hash_table_size(names);
}

guint phrase_count_broken(const Night *night, const NightCause *cause)
{
	return count_broken(night, cause, FALSE) + count_broken(night, cause, TRUE);
}

/* "1 case and 3 tests broke" */
static char *describe_broken(const Night *night, const NightCause *cause)
{
	guint cases = count_broken(night, cause, FALSE);
	guint tests = count_broken(night, cause, TRUE);
	GString *out = g_string_new(NULL);

	if (cases > 0)
		g_string_append_printf(out, "%u case%s %s", cases, phrase_plural(cases),
				       tests > 0 ? "and " : "");
	if (tests > 0)
		g_string_append_printf(out, "%u test%s ", tests, phrase_plural(tests));
	g_string_append(out, "broke");
	return g_string_free(out, FALSE);
}

char *phrase_breakage(const Night *night, const NightCause *cause)
{
	g_autofree char *changes = phrase_changes(cause->culprits);
	g_autofree char *broken = describe_broken(night, cause);

	if (phrase_count_broken(night, cause) == 0)
		return g_strdup_printf("Still broken because %s", changes);
	return g_strdup_printf("%s because %s", broken, changes);
}

const char *phrase_pin_trust(const NightCause *cause)
{
	if (!cause->pins_verified)
		return cause->pins_seen ? "verified for only some of these cases"
					: "not verified for every case";
	return cause->narrowed ? "verified with only each case's own requirements installed"
			       : "verified";
}

/* The one cause of every regression, or NULL. */
static const NightCause *find_sole_cause(const Night *night)
{
	const NightCause *sole = NULL;

	for (guint i = 0; i < night->results->len; i++) {
		const NightResult *result = night->results->pdata[i];

		if (!result->regression)
			continue;
		if (result->causes->len != 1 || (sole && sole != result->causes->pdata[0]))
			return NULL;
		sole = result->causes->pdata[0];
	}
	return sole;
}

char *phrase_headline(const Night *night)
{
	const NightCause *sole = find_sole_cause(night);

	if (sole)
		return phrase_breakage(night, sole);
	switch (night_verdict(night)) {
	case NIGHT_REGRESSED:
		return describe_broken(night, NULL);
	case NIGHT_OUTAGE:
		return g_strdup(
			night_has_track_outage(night)
				? "The infrastructure failed, so the night is incomplete"
				: "An outage: what passed before now fails with the same versions");
	case NIGHT_NOTHING_JUDGED:
		return g_strdup(night_ran_no_test(night) ? "No test ran"
							 : "Nothing could be judged");
	default:
		return g_strdup("No new regression");
	}
}

static const char *find_message(const NightResult *result)
{
	const Outcome *outcome = result->outcome;

	if (!outcome || outcome->status == STATUS_PASS)
		return NULL;
	return outcome->reason ? outcome->reason : outcome->signature;
}

char *phrase_finding(const NightResult *result, guint characters)
{
	const char *message = find_message(result);
	const char *detail = result->detail;

	if (!message || !detail || strstr(detail, message))
		return clip_line(detail ? detail : message, characters);

	g_autofree char *both = g_strdup_printf("%s (%s)", message, detail);
	return clip_line(both, characters);
}

char *phrase_explanation(const NightResult *result)
{
	GString *out = g_string_new(NULL);

	for (guint i = 0; i < result->causes->len; i++) {
		const NightCause *cause = result->causes->pdata[i];
		g_autofree char *changes = phrase_changes(cause->culprits);
		g_autofree char *commands = phrase_pin_commands(cause);

		g_string_append_printf(out, "Cause: %s.\n", changes);
		if (*commands)
			g_string_append_printf(out, "Pin (%s): %s\n", phrase_pin_trust(cause),
					       commands);
	}
	if (result->unexplained)
		g_string_append_printf(out, "No cause yet: %s\n", result->unexplained);
	return g_string_free(out, FALSE);
}
