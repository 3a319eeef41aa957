#include "report/html/night.h"

#include "report/html/bisections.h"
#include "report/html/pieces.h"
#include "report/html/story.h"
#include "report/phrase.h"

enum {
	MOST_FINDINGS_UNFOLDED = 5,
	MOST_TESTS = 100, /* in one list; the view of the tests has the rest */
	MOST_MOVES_UNFOLDED = 6,
};

typedef struct {
	Html *html;
	const Night *night;
	const GPtrArray *bisections;
} NightPage;

/* Cases and tests are listed in two views, so each has a link of its own. */
static void add_tallies(Html *html, const Night *night, NightState state)
{
	const char *words = night_state_words(state);
	guint tests = 0;

	for (guint i = 0; i < night->results->len; i++) {
		const NightResult *result = night->results->pdata[i];

		tests += result->test && result->state == state;
	}

	guint cases = night_count(night, state) - tests;
	g_autofree char *of_cases = g_strconcat(words, tests > 0 ? " (cases)" : "", NULL);
	g_autofree char *of_tests = g_strconcat(words, cases > 0 ? " (tests)" : "", NULL);

	page_add_tally(html, "grid", night->id, night_state_name(state), of_cases, cases);
	page_add_tally(html, "tests", night->id, night_state_name(state), of_tests, tests);
}

static void add_headline(Html *html, const Night *night)
{
	static const char *const tones[] = {
		[NIGHT_REGRESSED] = "bad",
		[NIGHT_OUTAGE] = "unsure",
		[NIGHT_NOTHING_JUDGED] = "unsure",
		[NIGHT_GREEN] = "good",
	};
	g_autofree char *headline = phrase_headline(night);

	html_add(html, "<header class=\"hero\"><p class=\"eyebrow %s\">Night %u, ",
		 tones[night_verdict(night)], (guint)night->id);
	html_add_time(html, night->started);
	html_add(html, "</p><h1>%s</h1>\n<ul class=\"chips\">", headline);
	for (NightState state = 0; state < NIGHT_STATE_COUNT; state++)
		add_tallies(html, night, state);
	html_add(html, "</ul></header>\n");

	for (guint i = 0; i < night->tracks->len; i++) {
		const NightTrack *track = night->tracks->pdata[i];
		g_autofree char *lost = phrase_lost_history(track);

		if (track->history_lost)
			html_add(html, "<p class=\"notice\"><b>No history.</b> %s</p>\n", lost);
		if (track->problem)
			html_add(html, "<p class=\"notice\"><b>%s</b>: %s</p>\n", track->name,
				 track->problem);
	}
}

static char *describe_result(const NightResult *result)
{
	g_autofree char *finding = phrase_finding(result, G_MAXUINT);

	if (!*finding)
		return g_steal_pointer(&finding);
	return g_strconcat(result->script == SCRIPT_TWIN ? "Its twin: " : "", finding,
			   result->unexplained ? ". No cause yet: " : NULL, result->unexplained,
			   NULL);
}

/* A flaky result is bisected on its first night alone, and later nights do not name that. */
static gint64 find_own_bisection(const NightPage *page, const NightResult *result)
{
	g_autofree char *track = g_strconcat(result->track->name, " of ", NULL);

	if (result->bisection || result->state != NIGHT_FLAKY)
		return bisection_find(page->bisections, result->bisection) ? result->bisection : 0;
	for (guint i = 0; i < page->bisections->len; i++) {
		const Bisection *each = ((const PageBisection *)page->bisections->pdata[i])->result;

		if (!verdict_is_answer(each->verdict) &&
		    g_str_equal(each->case_name, result->name) &&
		    g_str_has_prefix(each->bad_label, track))
			return each->id;
	}
	return 0;
}

static void add_result(const NightPage *page, const NightResult *result, gboolean with_text)
{
	g_autofree char *text = with_text ? describe_result(result) : NULL;
	gint64 bisection = result->causes->len == 0 ? find_own_bisection(page, result) : 0;

	page_add_finding(page->html, &(Finding){ page->night->id, result->name, result->track->name,
						 result->target, night_state_name(result->state),
						 result->target_title, .text = text,
						 .test = result->test, .bisection = bisection });
}

static void add_results(const NightPage *page, const GPtrArray *results, gboolean with_texts)
{
	Html *html = page->html;
	guint tests = 0;

	html_add(html, "<ul class=\"findings\">\n");
	for (guint i = 0; i < results->len; i++) {
		const NightResult *result = results->pdata[i];

		if (i == MOST_FINDINGS_UNFOLDED)
			html_add(html,
				 "</ul><details><summary>%u more</summary><ul class=\"findings\">",
				 results->len - i);
		if (!result->test || ++tests <= MOST_TESTS)
			add_result(page, result, with_texts);
	}
	if (tests > MOST_TESTS)
		html_add(html, "<li><a href=\"#/tests?run=%u\">and %u more tests</a></li>\n",
			 (guint)page->night->id, tests - MOST_TESTS);
	html_add(html, "</ul>\n");
	if (results->len > MOST_FINDINGS_UNFOLDED)
		html_add(html, "</details>\n");
}

/* A message that they all have is given once. */
static void add_failures(const NightPage *page, const GPtrArray *results)
{
	g_autofree char *first = describe_result(results->pdata[0]);
	gboolean are_alike = *first != '\0';

	for (guint i = 1; are_alike && i < results->len; i++) {
		g_autofree char *other = describe_result(results->pdata[i]);

		are_alike = g_str_equal(first, other);
	}
	if (are_alike)
		page_add_message(page->html, first);
	add_results(page, results, !are_alike);
}

/* The headline is about the regressions, so their causes come first. */
typedef enum {
	NEWS_REGRESSION,
	NEWS_OTHER_FAILURE,
	NEWS_NONE,
} News;

static News news_of(const GPtrArray *results)
{
	News news = NEWS_NONE;

	for (guint i = 0; i < results->len; i++) {
		const NightResult *result = results->pdata[i];

		if (result->regression)
			return NEWS_REGRESSION;
		if (result->state == NIGHT_NEW)
			news = NEWS_OTHER_FAILURE;
	}
	return news;
}

/* The first that the report has, which is where the cause's releases are from; or NULL. */
static const Bisection *choose_bisection(const NightPage *page, const GPtrArray *results)
{
	const Bisection *found = NULL;

	for (guint i = 0; i < results->len && !found; i++)
		found = bisection_find(page->bisections,
				       ((const NightResult *)results->pdata[i])->bisection);
	return found;
}

/* A link for each track, since each came to the cause from its own versions. */
static void add_evidence(const NightPage *page, const GPtrArray *results)
{
	g_autoptr(GPtrArray) firsts = g_ptr_array_new();
	g_autoptr(GHashTable) tracks = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < results->len; i++) {
		NightResult *result = results->pdata[i];

		if (result->bisection && g_hash_table_add(tracks, (void *)result->track))
			g_ptr_array_add(firsts, result);
	}
	html_add(page->html, "<div class=\"chips\">");
	for (guint i = 0; i < firsts->len; i++) {
		const NightResult *result = firsts->pdata[i];

		story_add_evidence(page->html, result->bisection,
				   firsts->len > 1 ? result->track->name : NULL);
	}
	html_add(page->html, "</div>");
}

static char *name_cause(const NightResult *first, gboolean is_news)
{
	g_autofree char *since = phrase_time(first->since);

	if (is_news || !first->since)
		return g_strdup(is_news ? "New cause" : "Still broken");
	return g_strdup_printf("Still broken since %s UTC", since);
}

static void add_cause(const NightPage *page, const NightCause *cause, const GPtrArray *results,
		      gboolean is_news)
{
	Html *html = page->html;
	const NightResult *first = results->pdata[0];
	const Bisection *bisection = choose_bisection(page, results);
	g_autofree char *heading = name_cause(first, is_news);
	g_autofree char *pin = phrase_pin_commands(cause);
	g_autofree char *caption = g_strconcat("Pin, ", phrase_pin_trust(cause), NULL);

	story_begin(html, is_news ? "bad" : "unsure", heading);
	add_failures(page, results);
	story_begin_release(html);
	for (guint i = 0; i < cause->culprits->len; i++)
		story_add_culprit(html, cause->culprits->pdata[i], i == 0, bisection);
	story_add_coupled(html, cause->coupled);
	story_add_commit(html, cause->culprits, cause->upstreams, cause->reduction, bisection);
	story_add_pin(html, caption, pin,
		      first->pending ? "No pin yet: the time for bisecting ran out. The next night "
				       "continues the bisection."
				     : WHY_NO_PIN);
	add_evidence(page, results);
	story_end(html);
}

static void add_causes(const NightPage *page, News news)
{
	const Night *night = page->night;

	for (guint i = 0; i < night->causes->len; i++) {
		g_autoptr(GPtrArray) results = night_results_of(night, night->causes->pdata[i]);

		if (results->len > 0 && news_of(results) == news)
			add_cause(page, night->causes->pdata[i], results, news != NEWS_NONE);
	}
}

/* Those that no cause has listed. */
static void add_state(const NightPage *page, NightState state, const char *heading)
{
	g_autoptr(GPtrArray) results = g_ptr_array_new();

	for (guint i = 0; i < page->night->results->len; i++) {
		NightResult *result = page->night->results->pdata[i];

		if (result->state == state && result->causes->len == 0 &&
		    !night_result_is_usual_skip(result))
			g_ptr_array_add(results, result);
	}
	if (results->len == 0)
		return;
	html_add(page->html, "<section class=\"card\"><h2>%s <small>%u</small></h2>\n", heading,
		 results->len);
	add_results(page, results, TRUE);
	html_add(page->html, "</section>\n");
}

static void add_moves(Html *html, const GPtrArray *changes)
{
	gboolean folded = changes->len > MOST_MOVES_UNFOLDED;

	if (folded)
		html_add(html, "<details><summary>%u changes</summary>", changes->len);
	html_add(html, "<ul class=\"moves\">");
	for (guint i = 0; i < changes->len; i++) {
		html_add(html, "<li>");
		page_add_change(html, changes->pdata[i], "", "");
		html_add(html, "</li>");
	}
	html_add(html, "</ul>");
	if (folded)
		html_add(html, "</details>");
}

static void add_tracks(Html *html, const Night *night)
{
	html_add(html, "<section class=\"card\"><h2>What changed</h2><dl class=\"facts\">\n");
	for (guint i = 0; i < night->tracks->len; i++) {
		const NightTrack *track = night->tracks->pdata[i];
		const char *instead = track->first ? "its first night" : "nothing";

		html_add(html, "<dt>%s</dt><dd>", track->name);
		if (track->changes->len > 0)
			add_moves(html, track->changes);
		else
			html_add(html, "<span class=\"quiet\">%s</span>",
				 track->manifest_hash ? instead : "it could not be resolved");
		html_add(html, "</dd>\n");
	}
	html_add(html, "</dl></section>\n");
}

void page_add_night(Html *html, const Night *night, const GPtrArray *bisections)
{
	const NightPage page = { html, night, bisections };

	add_headline(html, night);
	add_causes(&page, NEWS_REGRESSION);
	add_causes(&page, NEWS_OTHER_FAILURE);
	add_state(&page, NIGHT_NEW, "New, with no cause yet");
	add_state(&page, NIGHT_DISRUPTED, "From an outage, not a regression");
	add_causes(&page, NEWS_NONE);

	html_add(html, "<div id=\"trend\"></div>\n<div class=\"columns\">\n");
	add_state(&page, NIGHT_FIXED, "Fixed");
	add_state(&page, NIGHT_FLAKY, "Flaky");
	add_state(&page, NIGHT_STILL_FAILING, "Still failing");
	add_state(&page, NIGHT_UNTESTABLE, "Untestable");
	add_tracks(html, night);
	html_add(html, "</div>\n");
}
