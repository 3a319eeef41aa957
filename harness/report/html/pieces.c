#include "report/html/pieces.h"

#include "report/phrase.h"
#include "report/sequels.h"

static void add_parameter(Html *html, const char *name, const char *value)
{
	g_autofree char *valid = value ? g_utf8_make_valid(value, -1) : NULL;
	g_autofree char *escaped = valid ? g_uri_escape_string(valid, NULL, FALSE) : NULL;

	if (escaped)
		html_add(html, "&amp;%s=%s", name, escaped);
}

void page_add_finding(Html *html, const Finding *finding)
{
	html_add(html, "<li class=\"%s\"><a href=\"#/%s?run=%u", finding->state,
		 finding->test ? "test" : "case", (guint)finding->run);
	add_parameter(html, "name", finding->name);
	add_parameter(html, "env", finding->environment);
	add_parameter(html, "boundary", finding->boundary);
	add_parameter(html, "test", finding->test);
	html_add(html, "\">%s</a> <span class=\"quiet\">%s %s</span> ",
		 finding->test ? finding->test : finding->name,
		 finding->boundary ? "where it" : "in", finding->environment);
	page_add_target(html, finding->target, finding->target_title);
	if (finding->text && *finding->text)
		html_add(html, " <code>%s</code>", finding->text);
	html_add(html, "</li>\n");
}

void page_add_target(Html *html, const char *target, const char *title)
{
	html_add(html, "<span class=\"target\" title=\"%s\">%s</span>", title, target);
}

static void add_version(Html *html, const Package *package, const char *class)
{
	g_autofree char *release = phrase_release(package, "absent");

	html_add(html, "<span class=\"version %s\">%s</span>", class, release);
}

void page_add_change(Html *html, const Change *change, const char *from, const char *to)
{
	html_add(html, "<b>%s</b> <span class=\"move\">", change_subject(change)->name);
	add_version(html, change->from, from);
	html_add(html, " → ");
	add_version(html, change->to, to);
	html_add(html, "</span>");
}

void page_add_coupled(Html *html, const GPtrArray *changes)
{
	if (changes->len == 0)
		return;
	html_add(html, "<p class=\"quiet\">Cannot move apart from that: ");
	for (guint i = 0; i < changes->len; i++) {
		html_add(html, "%s", i > 0 ? ", " : "");
		page_add_change(html, changes->pdata[i], "", "");
	}
	html_add(html, "</p>\n");
}

void page_add_evidence_link(Html *html, gint64 bisection)
{
	html_add(html, "<a class=\"button\" href=\"#/bisection?id=%u\">See the evidence</a>",
		 (guint)bisection);
}

void page_add_release_line(Html *html, gint64 bisection, const Change *change)
{
	html_add(html, "<div data-bisection=\"%u\" data-package=\"%s\"></div>\n", (guint)bisection,
		 change_subject(change)->name);
}

void page_add_tally(Html *html, const char *view, gint64 run, const char *state, const char *words,
		    guint count)
{
	if (count > 0)
		html_add(html,
			 "<li><a class=\"chip %s\" href=\"#/%s?run=%u&amp;state=%s\">"
			 "<b>%u</b> %s</a></li>",
			 state, view, (guint)run, state, count, words);
}

void page_add_sequels(Html *html, const GPtrArray *upstreams, const Reduction *reduction)
{
	g_autofree char *size = reduction ? reduction_headline(reduction) : NULL;

	for (guint i = 0; i < upstreams->len; i++) {
		const Upstream *upstream = upstreams->pdata[i];
		g_autofree char *headline = upstream_headline(upstream);

		if (headline)
			html_add(html, "<p class=\"location\">In %s it comes from %s</p>\n",
				 upstream->name, headline);
	}
	if (reduction)
		html_add(html,
			 "<p class=\"location\">A minimal case is in <code>%s</code>: %s</p>\n",
			 reduction->folder, size);
}
