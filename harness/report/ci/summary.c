#include "report/ci/markdown.h"
#include "report/ci/night_outputs.h"
#include "report/ci/sequels.h"
#include "report/phrase.h"

/*
 * An issue holds 65,536 characters, and a step's summary 1 MiB. Nothing new is begun beyond
 * FULL_BYTES, and no one row or block comes near the rest.
 */
enum {
	FULL_BYTES = 40000,
	MOST_ROWS = 30,
	MOST_CHANGES = 8,
	MOST_HUNKS = 2,
	FINDING_CHARACTERS = 200,
	COMMAND_CHARACTERS = 2000,
};

static gboolean is_full(const Markdown *out)
{
	return markdown_size(out) > FULL_BYTES;
}

static void add_opening(Markdown *out, const Night *night)
{
	g_autofree char *headline = phrase_headline(night);
	g_autofree char *started = phrase_time(night->started);
	guint listed = 0;

	markdown_add(out, "## %s\n\nThe night of %s UTC", headline, started);
	for (NightState state = 0; state < NIGHT_STATE_COUNT; state++) {
		guint count = night_count(night, state);

		if (count > 0)
			markdown_add(out, "%s %u %s", listed++ ? "," : ":", count,
				     night_state_words(state));
	}
	markdown_add(out, ".\n\n");
}

static void add_lost_history(Markdown *out, const Night *night)
{
	for (guint i = 0; i < night->tracks->len && !is_full(out); i++) {
		const NightTrack *track = night->tracks->pdata[i];
		g_autofree char *warning = phrase_lost_history(track);

		if (track->history_lost)
			markdown_add(out, "> [!WARNING]\n> %s\n\n", warning);
	}
}

/* What a reader needs next to the finding. */
static char *remark_on(const NightResult *result)
{
	g_autoptr(GStrvBuilder) remarks = g_strv_builder_new();

	if (result->state == NIGHT_STILL_FAILING && result->since) {
		g_autofree char *time = phrase_time(result->since);
		g_autofree char *since = g_strdup_printf("since %.10s", time);

		g_strv_builder_add(remarks, since);
	}
	if (result->known)
		g_strv_builder_add(remarks, "a known failure");
	if (result->unexplained)
		g_strv_builder_add(remarks, result->unexplained);

	g_auto(GStrv) parts = g_strv_builder_end(remarks);
	return g_strjoinv("; ", parts);
}

static void add_row(Markdown *out, const NightResult *result)
{
	g_autofree char *finding = phrase_finding(result, FINDING_CHARACTERS);
	g_autofree char *remark = remark_on(result);
	gboolean is_error = result->outcome && result->outcome->status == STATUS_FAIL;

	markdown_add(out, "| %s", phrase_subject(result));
	if (result->script == SCRIPT_TWIN)
		markdown_add(out, " (twin)");
	markdown_add(out, " | %s | %s | ", result->track->name, result->target);
	if (is_error)
		markdown_add(out, "`%s`", finding);
	else
		markdown_add(out, "%s", finding);
	if (*finding && *remark)
		markdown_add(out, " \u2014 ");
	markdown_add(out, "%s |\n", remark);
}

static void add_table(Markdown *out, const GPtrArray *results)
{
	guint shown = 0;

	markdown_add(out, "| Case | Track | Target | What happened |\n| --- | --- | --- | --- |\n");
	for (; shown < MIN(results->len, MOST_ROWS) && !is_full(out); shown++)
		add_row(out, results->pdata[shown]);
	markdown_add(out, "\n");
	if (shown < results->len)
		markdown_add(out, "And %u more.\n\n", results->len - shown);
}

static void add_pin(Markdown *out, const NightCause *cause)
{
	g_autofree char *commands = phrase_pin_commands(cause);

	if (!*commands) {
		markdown_add(out, "No pin could be resolved.\n\n");
	} else if (strlen(commands) > COMMAND_CHARACTERS) {
		markdown_add(out, "The pin is too long to show here; the report has it.\n\n");
	} else {
		markdown_add(out, "Pin this (%s):\n\n", phrase_pin_trust(cause));
		markdown_add_block(out, "sh", commands);
	}
}

static void add_cause(Markdown *out, const Night *night, const NightCause *cause)
{
	g_autoptr(GPtrArray) results = night_results_of(night, cause);
	g_autofree char *headline = phrase_headline(night);
	g_autofree char *breakage = phrase_breakage(night, cause);
	g_autofree char *coupled = phrase_changes(cause->coupled);
	const NightResult *first = results->len > 0 ? results->pdata[0] : NULL;

	if (!first || is_full(out))
		return;
	if (strcmp(breakage, headline) != 0)
		markdown_add(out, "### %s\n\n", breakage);
	if (*coupled)
		markdown_add(out, "Also, %s, which could not be tested separately.\n\n", coupled);
	add_pin(out, cause);
	add_table(out, results);
	for (guint i = 0; i < cause->upstreams->len && !is_full(out); i++)
		markdown_add_upstream(out, cause->upstreams->pdata[i], MOST_HUNKS);
	if (cause->reduction && !is_full(out))
		markdown_add_reduction(out, cause->reduction);
	markdown_add(out,
		     "`lastgood show bisection:%u` shows the evidence. Add `--format markdown` for "
		     "a bug report.\n\n",
		     (guint)first->bisection);
}

/* Those that broke something tonight, or the others. */
static void add_causes(Markdown *out, const Night *night, gboolean regressions)
{
	for (guint i = 0; i < night->causes->len; i++) {
		if ((phrase_count_broken(night, night->causes->pdata[i]) > 0) == regressions)
			add_cause(out, night, night->causes->pdata[i]);
	}
}

/* The results in that state that no cause's section lists. */
static void add_section(Markdown *out, const Night *night, const char *title, NightState state,
			gboolean regressions)
{
	g_autoptr(GPtrArray) results = g_ptr_array_new();

	for (guint i = 0; i < night->results->len; i++) {
		NightResult *result = night->results->pdata[i];

		if (result->state == state && result->regression == regressions &&
		    result->causes->len == 0 && !night_result_is_usual_skip(result))
			g_ptr_array_add(results, result);
	}
	if (results->len == 0 || is_full(out))
		return;
	markdown_add(out, "### %s (%u)\n\n", title, results->len);
	add_table(out, results);
}

static void add_track(Markdown *out, const NightTrack *track)
{
	g_autoptr(GPtrArray) first_changes = g_ptr_array_new();

	for (guint i = 0; i < MIN(track->changes->len, MOST_CHANGES); i++)
		g_ptr_array_add(first_changes, track->changes->pdata[i]);

	g_autofree char *changes = night_describe_changes(first_changes);
	g_autofree char *commit = g_strndup(track->commit, 10);

	markdown_add(out, "| %s | ", track->name);
	if (!track->manifest_hash)
		markdown_add(out, "not resolved");
	else if (track->first)
		markdown_add(out, "its first night");
	else
		markdown_add(out, "%s", *changes ? changes : "nothing");
	if (track->changes->len > MOST_CHANGES)
		markdown_add(out, ", and %u more", track->changes->len - MOST_CHANGES);
	markdown_add(out, " | %s |\n", commit);
}

static void add_problems(Markdown *out, const Night *night)
{
	for (guint i = 0; i < night->tracks->len && !is_full(out); i++) {
		const NightTrack *track = night->tracks->pdata[i];

		if (track->problem)
			markdown_add(out, "> The track %s is incomplete: `%s`\n\n", track->name,
				     track->problem);
	}
}

static void add_tracks(Markdown *out, const Night *night)
{
	if (night->tracks->len == 0 || is_full(out))
		return;
	markdown_add(out, "### Tracks\n\n| Track | What changed | Commit |\n| --- | --- | --- |\n");
	for (guint i = 0; i < night->tracks->len && !is_full(out); i++)
		add_track(out, night->tracks->pdata[i]);
	markdown_add(out, "\n");
}

static void add_targets(Markdown *out, const Night *night)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < night->results->len && !is_full(out); i++) {
		const NightResult *result = night->results->pdata[i];

		if (g_hash_table_add(seen, result->target))
			markdown_add(out, "- Target `%s`: %s\n", result->target,
				     result->target_title);
	}
}

char *night_to_markdown(const Night *night)
{
	Markdown *out = markdown_new();

	add_opening(out, night);
	add_lost_history(out, night);
	add_causes(out, night, TRUE);
	add_problems(out, night);
	add_section(out, night, "Broke, cause not found yet", NIGHT_NEW, TRUE);
	add_section(out, night, "Failed because of an outage, not a regression", NIGHT_DISRUPTED,
		    FALSE);
	add_section(out, night, "New failure, but not a regression", NIGHT_NEW, FALSE);
	add_section(out, night, "Fixed", NIGHT_FIXED, FALSE);
	add_section(out, night, "Flaky", NIGHT_FLAKY, FALSE);
	add_causes(out, night, FALSE);
	add_section(out, night, "Still failing", NIGHT_STILL_FAILING, FALSE);
	add_section(out, night, "Untestable", NIGHT_UNTESTABLE, FALSE);
	add_tracks(out, night);
	add_targets(out, night);
	if (is_full(out))
		markdown_add(out, "\nThis summary is cut short; the report has everything.\n");
	return markdown_finish(out);
}
