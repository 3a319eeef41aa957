#include "report/html/story.h"

#include "report/html/pieces.h"
#include "report/phrase.h"
#include "report/sequels.h"

enum {
	MOST_HUNKS = 2,
	MOST_UNTESTED_NAMED = 3,
};

void story_begin(Html *html, const char *tone, const char *heading)
{
	html_add(html,
		 "<article class=\"card cause\"><h2 class=\"eyebrow %s\">%s</h2>\n"
		 "<section><h3 class=\"step\">The failure</h3>\n",
		 tone, heading);
}

static void begin_step(Html *html, const char *heading)
{
	html_add(html, "</section><section><h3 class=\"step\">%s</h3>\n", heading);
}

void story_begin_release(Html *html)
{
	begin_step(html, "The release");
}

/* A blame, and where it stands in its bisection. */
typedef struct {
	const Blame *blame;
	guint cause;
	guint change;
} Position;

static gboolean lead_to_same(const Change *a, const Change *b)
{
	return package_compare_names(change_subject(a), change_subject(b)) == 0 &&
	       g_strcmp0(a->to ? a->to->version : NULL, b->to ? b->to->version : NULL) == 0;
}

static Position find_blame(const Bisection *bisection, const Change *change)
{
	for (guint i = 0; bisection && i < bisection->causes->len; i++) {
		const GPtrArray *blames = ((const Cause *)bisection->causes->pdata[i])->blames;

		for (guint j = 0; j < blames->len; j++) {
			const Blame *blame = blames->pdata[j];

			if (!blame->coupled && lead_to_same(blame->change, change))
				return (Position){ blame, i, j };
		}
	}
	return (Position){ 0 };
}

static void add_untested(Html *html, const GPtrArray *versions)
{
	if (versions->len == 0)
		return;
	html_add(html, "<p class=\"notice\">Release%s ", phrase_plural(versions->len));
	for (guint i = 0; i < MIN(versions->len, MOST_UNTESTED_NAMED); i++)
		html_add(html, "%s%s", i > 0 ? ", " : "", (char *)versions->pdata[i]);
	if (versions->len > MOST_UNTESTED_NAMED)
		html_add(html, " and %u more", versions->len - MOST_UNTESTED_NAMED);
	html_add(html, " in between could not be tested, so the change may lie there.</p>\n");
}

void story_add_culprit(Html *html, const Change *change, gboolean is_first,
		       const Bisection *bisection)
{
	gboolean is_fix = bisection && bisection->seeks_fix;
	Position at = find_blame(bisection, change);

	html_add(html, "<p class=\"change\">%s", is_first ? "" : "together with ");
	page_add_change(html, change, is_fix ? "bad" : "good", is_fix ? "good" : "bad");
	html_add(html, "</p>\n");
	if (!at.blame)
		return;
	/* The scripts draw its line of releases here. */
	html_add(html, "<div data-bisection=\"%u\" data-cause=\"%u\" data-change=\"%u\"></div>\n",
		 (guint)bisection->id, at.cause, at.change);
	add_untested(html, at.blame->untested);
}

void story_add_coupled(Html *html, const GPtrArray *changes)
{
	if (changes->len == 0)
		return;
	html_add(html, "<p class=\"quiet\">Could not be tested separately: ");
	for (guint i = 0; i < changes->len; i++) {
		html_add(html, "%s", i > 0 ? ", " : "");
		page_add_change(html, changes->pdata[i], "", "");
	}
	html_add(html, "</p>\n");
}

static void add_hunk(Html *html, const UpstreamLines *hunk)
{
	g_autofree char *place = upstream_place(hunk);
	g_autofree char *diff = g_strchomp(g_strdup(hunk->diff));
	g_auto(GStrv) lines = g_strsplit(diff, "\n", -1);

	html_add(html,
		 "<figure class=\"hunk\"><figcaption><code>%s</code></figcaption>"
		 "<pre tabindex=\"0\">",
		 place);
	for (char **line = lines; *line; line++) {
		if (**line == '+' || **line == '-')
			html_add(html, "<span class=\"%s\">%s\n</span>",
				 **line == '+' ? "good" : "bad", *line);
		else
			html_add(html, "<span>%s\n</span>", *line);
	}
	html_add(html, "</pre></figure>\n");
}

static void add_upstream(Html *html, const Upstream *upstream)
{
	g_autofree char *headline = upstream_headline(upstream);
	const char *link = upstream->commit_link;
	const GPtrArray *hunks = upstream->lines;

	html_add(html, "<p><b>%s</b>: ", upstream->name);
	if (headline && link && g_str_has_prefix(link, "https://"))
		html_add(html, "<a href=\"%s\" rel=\"noreferrer\">%s</a>", link, headline);
	else
		html_add(html, "%s", headline ? headline : upstream->reason);
	html_add(html, "</p>\n");
	for (guint i = 0; i < MIN(hunks->len, MOST_HUNKS); i++)
		add_hunk(html, hunks->pdata[i]);
	if (hunks->len > MOST_HUNKS)
		html_add(html, "<p class=\"quiet\">The evidence has all %u hunks.</p>\n",
			 hunks->len);
}

static void add_not_sought(Html *html, const GPtrArray *culprits, const Bisection *bisection)
{
	guint searchable = 0;

	for (guint i = 0; i < culprits->len; i++) {
		const char *obstacle = upstream_obstacle(culprits->pdata[i]);

		if (obstacle)
			html_add(html, "<p><b>%s</b>: %s</p>\n",
				 change_subject(culprits->pdata[i])->name, obstacle);
		else
			searchable++;
	}
	if (searchable > 0 && bisection) {
		g_autofree char *command =
			g_strdup_printf("lastgood upstream bisection:%u", (guint)bisection->id);

		html_add_copyable(html, "Not looked for yet. To find it and its lines:", command);
	} else if (searchable > 0) {
		html_add(html, "<p class=\"quiet\">Not looked for.</p>\n");
	}
}

void story_add_commit(Html *html, const GPtrArray *culprits, const GPtrArray *upstreams,
		      const Reduction *reduction, const Bisection *bisection)
{
	g_autofree char *size = reduction ? reduction_headline(reduction) : NULL;

	begin_step(html, "The commit");
	for (guint i = 0; i < upstreams->len; i++)
		add_upstream(html, upstreams->pdata[i]);
	if (upstreams->len == 0)
		add_not_sought(html, culprits, bisection);
	if (reduction)
		html_add(html, "<p>A minimal case is in <code>%s</code>: %s</p>\n",
			 reduction->folder, size);
	if (reduction && reduction->cut_short)
		html_add(html, "<p class=\"quiet\">" REDUCTION_CUT_SHORT "</p>\n");
}

void story_add_pin(Html *html, const char *caption, const char *commands, const char *otherwise)
{
	begin_step(html, "The pin");
	if (*commands)
		html_add_copyable(html, caption, commands);
	else
		html_add(html, "<p class=\"no-pin\">%s</p>\n", otherwise);
}

void story_add_evidence(Html *html, gint64 bisection, const char *track)
{
	html_add(html, "<a class=\"button\" href=\"#/bisection?id=%u\">See the evidence%s%s</a>",
		 (guint)bisection, track ? " in " : "", track);
}

void story_end(Html *html)
{
	html_add(html, "</section></article>\n");
}
