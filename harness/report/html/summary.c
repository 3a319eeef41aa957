#include "report/html/summary.h"

#include "report/culprits.h"
#include "report/grid.h"
#include "report/html/bisections.h"
#include "report/html/night.h"
#include "report/html/pieces.h"
#include "report/html/story.h"
#include "report/phrase.h"

enum {
	MOST_BISECTIONS = 3,
	MOST_FINDINGS = 12,
	MOST_TESTS = 4,
};

static void add_failure(Html *html, const Cause *cause)
{
	g_autofree char *measured = cause->measured ? measurement_to_text(cause->measured) : NULL;
	guint tests = cause->tests ? g_strv_length(cause->tests) : 0;

	page_add_message(html, measured ? measured : cause_summary(cause));
	if (cause->location)
		html_add(html, "<p>At <code>%s%s%s</code></p>\n", cause->location,
			 cause->statement ? ": " : "", cause->statement);
	if (tests == 0)
		return;
	html_add(html, "<ul class=\"test-ids\">");
	for (guint i = 0; i < MIN(tests, MOST_TESTS); i++)
		html_add(html, "<li>%s</li>", cause->tests[i]);
	if (tests > MOST_TESTS)
		html_add(html, "<li class=\"quiet\">and %u more</li>", tests - MOST_TESTS);
	html_add(html, "</ul>\n");
}

static void add_releases(Html *html, const Bisection *bisection, const Cause *cause)
{
	g_autoptr(GPtrArray) coupled = g_ptr_array_new();

	story_begin_release(html);
	for (guint i = 0; i < cause->blames->len; i++) {
		const Blame *blame = cause->blames->pdata[i];

		if (blame->coupled)
			g_ptr_array_add(coupled, blame->change);
		else
			story_add_culprit(html, blame->change, i == coupled->len, bisection);
	}
	story_add_coupled(html, coupled);
}

static void add_evidence(Html *html, const Bisection *bisection)
{
	story_add_evidence(html, bisection->id, NULL);
	html_add(html, "<p class=\"quiet\">");
	page_add_target(html, bisection->target, bisection->target_title);
	html_add(html, " %s</p>", bisection->target_title);
}

static char *name_cause(const Bisection *bisection, guint position, gboolean is_lead)
{
	GString *name = g_string_new(bisection->seeks_fix ? "The fix" : "Cause");

	if (bisection->causes->len > 1)
		g_string_append_printf(name, " %u of %u", position + 1, bisection->causes->len);
	if (!is_lead)
		g_string_append_printf(name, ", for %s in %s", bisection->case_name,
				       bisection->bad_label);
	return g_string_free(name, FALSE);
}

/* The pin is that of all causes, and is given with the first. */
static void add_cause(Html *html, const Bisection *bisection, guint position, gboolean is_lead)
{
	const Cause *cause = bisection->causes->pdata[position];
	g_autoptr(GPtrArray) culprits = culprits_of_cause(cause);
	g_autoptr(GPtrArray) upstreams = cause_list_upstreams(cause);
	g_autofree char *heading = name_cause(bisection, position, is_lead);
	g_autofree char *caption = bisection_pin_caption(bisection);
	g_autofree char *pin = phrase_commands(bisection->pins, bisection->pip_options);

	story_begin(html, bisection_tone(bisection), heading);
	add_failure(html, cause);
	add_releases(html, bisection, cause);
	story_add_commit(html, culprits, upstreams, cause->reduction, bisection);
	story_add_pin(html, caption, position == 0 ? pin : "",
		      *pin ? "One pin is given for all causes, with the first." : WHY_NO_PIN);
	add_evidence(html, bisection);
	story_end(html);
}

static void add_bisection(Html *html, const Bisection *bisection, gboolean is_lead)
{
	g_autofree char *headline = bisection_headline(bisection);

	for (guint i = 0; i < bisection->causes->len; i++)
		add_cause(html, bisection, i, is_lead);
	if (bisection->causes->len > 0)
		return;
	html_add(html, "<article class=\"card no-cause\">");
	if (!is_lead)
		html_add(html, "<h2 class=\"eyebrow %s\">%s</h2>\n", bisection_tone(bisection),
			 headline);
	html_add(html, "<p>%s</p>\n", bisection->reason);
	add_evidence(html, bisection);
	html_add(html, "</article>\n");
}

static void add_bisection_lead(Html *html, const PageBisection *lead)
{
	const Bisection *bisection = lead->result;
	g_autofree char *headline = bisection_headline(bisection);

	html_add(html, "<header class=\"hero\"><p class=\"eyebrow %s\">Bisected in %u run%s, ",
		 bisection_tone(bisection), bisection->runs, phrase_plural(bisection->runs));
	html_add_time(html, lead->started);
	html_add(html, "</p><h1>%s</h1></header>\n", headline);
	add_bisection(html, bisection, TRUE);
}

/* Those that began after `since`, but for the first `skipped`. */
static void add_bisections(Html *html, const GPtrArray *bisections, guint skipped, gint64 since)
{
	guint count = 0;

	for (guint i = skipped; i < bisections->len && count < MOST_BISECTIONS; i++) {
		const PageBisection *each = bisections->pdata[i];

		if (each->superseded || each->started <= since)
			continue;
		if (count++ == 0)
			html_add(html, "<h2 class=\"section\">%s</h2>\n",
				 since ? "Bisected since" : "Earlier bisections");
		add_bisection(html, each->result, FALSE);
	}
}

static char *grid_headline(const Grid *grid)
{
	guint failures = grid->counts[JUDGEMENT_NEW_FAILURE];
	guint passes = grid->counts[JUDGEMENT_UNEXPECTED_PASS];

	if (failures)
		return g_strdup_printf("%u new failure%s", failures, phrase_plural(failures));
	if (passes)
		return g_strdup_printf("%u unexpected pass%s", passes, passes == 1 ? "" : "es");
	if (!grid->finished)
		return g_strdup("The last run did not finish");
	return g_strdup(grid_is_as_expected(grid) ? "Nothing new is broken"
						  : "Nothing could be judged");
}

static void add_cell(Html *html, const Grid *grid, const GridLine *line, guint column)
{
	const Cell *cell = line->cells->pdata[column];
	const Outcome *outcome = cell->outcomes[SCRIPT_FAILING];
	const char *text = outcome && outcome->reason ? outcome->reason : cell->detail;

	page_add_finding(html, &(Finding){ grid->id, line->name, grid->labels->pdata[column],
					   line->target, judgement_name(cell->judgement),
					   line->target_title, line->boundary, .text = text });
}

/* Counts them all, and adds those for which there is room. */
static void add_cells(Html *html, const Grid *grid, Judgement judgement, guint *count)
{
	for (guint row = 0; row < grid->lines->len; row++) {
		const GridLine *line = grid->lines->pdata[row];

		for (guint column = 0; column < line->cells->len; column++) {
			const Cell *cell = line->cells->pdata[column];

			if (cell && cell->judgement == judgement && ++*count <= MOST_FINDINGS)
				add_cell(html, grid, line, column);
		}
	}
}

static void add_grid(Html *html, const Grid *grid)
{
	static const Judgement order[] = { JUDGEMENT_NEW_FAILURE, JUDGEMENT_UNEXPECTED_PASS,
					   JUDGEMENT_KNOWN_FAILURE, JUDGEMENT_UNTESTABLE };
	g_autofree char *summary = grid_summary(grid);
	guint count = 0;

	html_add(html, "<section class=\"card\"><h2>%s <small>%s%s</small></h2>\n",
		 grid->kind == RUN_BOUNDARIES ? "Recorded boundaries" : "Latest run", summary,
		 grid->finished ? "" : "; it did not finish");
	html_add(html, "<div data-run=\"%u\"></div><ul class=\"findings\">\n", (guint)grid->id);
	for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
		add_cells(html, grid, order[i], &count);
	html_add(html, "</ul><p><a href=\"#/grid?run=%u\">", (guint)grid->id);
	if (count > MOST_FINDINGS)
		html_add(html, "%u more that did not pass. ", count - MOST_FINDINGS);
	html_add(html, "Search the grid</a></p></section>\n");
}

static void add_grid_lead(Html *html, const Grid *grid)
{
	g_autofree char *headline = grid_headline(grid);
	gboolean failed = grid->counts[JUDGEMENT_NEW_FAILURE] > 0;
	gboolean well = grid_is_as_expected(grid) && grid->finished;

	html_add(html, "<header class=\"hero\"><p class=\"eyebrow %s\">Replayed ",
		 failed ? "bad" : (well ? "good" : "unsure"));
	html_add_time(html, grid->started);
	html_add(html, "</p><h1>%s</h1>\n", headline);
	if (failed)
		html_add(html, "<p class=\"quiet\"><code>lastgood bisect --good ENV --bad ENV CASE"
			       "</code> finds the release behind a failure.</p>\n");
	html_add(html, "</header>\n");
	add_grid(html, grid);
}

/* Those after the run `since`, but for the lead. */
static void add_grids(Html *html, const GPtrArray *grids, gint64 since, const Grid *lead)
{
	for (guint i = 0; i < grids->len; i++) {
		const Grid *grid = grids->pdata[i];

		if (grid != lead && grid->id > since && grid->kind != RUN_NIGHT)
			add_grid(html, grid);
	}
}

/* The newest with a surprise, else the newest, else NULL. */
static const Grid *most_telling_grid(const GPtrArray *grids)
{
	const Grid *best = NULL;

	for (guint i = 0; i < grids->len; i++) {
		const Grid *grid = grids->pdata[i];
		int calmer = best ? grid_is_as_expected(grid) - grid_is_as_expected(best) : -1;

		if (calmer < 0 || (calmer == 0 && grid->id > best->id))
			best = grid;
	}
	return best;
}

static gboolean any_began_after(const GPtrArray *grids, gint64 unix_time)
{
	for (guint i = 0; i < grids->len; i++) {
		if (((const Grid *)grids->pdata[i])->started > unix_time)
			return TRUE;
	}
	return FALSE;
}

static void add_night(Html *html, const PageNews *news)
{
	for (guint i = 0; i < news->grids->len; i++) {
		const Grid *grid = news->grids->pdata[i];

		if (grid->kind == RUN_NIGHT && grid->id > news->night->id)
			html_add(html,
				 "<p class=\"notice\"><a href=\"#/grid?run=%u\">A later night</a> "
				 "did not finish. This is the last that did.</p>\n",
				 (guint)grid->id);
	}
	page_add_night(html, news->night, news->bisections);
	add_grids(html, news->grids, news->night->id, NULL);
	add_bisections(html, news->bisections, 0, news->night->finished);
}

void page_add_summary(Html *html, const PageNews *news)
{
	const PageBisection *newest = news->bisections->len > 0 ? news->bisections->pdata[0] : NULL;
	const Grid *grid = most_telling_grid(news->grids);

	if (news->night) {
		add_night(html, news);
	} else if (newest && !any_began_after(news->grids, newest->started)) {
		/* Only then: an old cause must not pass for the state of things now. */
		add_bisection_lead(html, newest);
		add_grids(html, news->grids, 0, NULL);
		add_bisections(html, news->bisections, 1, 0);
	} else if (grid) {
		add_grid_lead(html, grid);
		add_grids(html, news->grids, 0, grid);
		add_bisections(html, news->bisections, 0, 0);
	} else {
		html_add(html,
			 "<header class=\"hero\"><h1>No results yet</h1><p class=\"quiet\">What "
			 "<code>lastgood run</code>, <code>bisect</code> and <code>nightly"
			 "</code> find will appear here.</p></header>\n");
	}
}
