#include "report/html/pieces.h"

#include "report/clip.h"
#include "report/phrase.h"

enum {
	MESSAGE_CHARACTERS = 400
};

static char *shorten(const char *text)
{
	g_autofree char *shorter = clip_folders(text);

	return clip_line(shorter, MESSAGE_CHARACTERS);
}

void page_add_message(Html *html, const char *text)
{
	g_autofree char *shorter = shorten(text);

	html_add(html, "<p class=\"message bad\" tabindex=\"0\">%s</p>\n", shorter);
}

static void add_parameter(Html *html, const char *name, const char *value)
{
	g_autofree char *valid = value ? g_utf8_make_valid(value, -1) : NULL;
	g_autofree char *escaped = valid ? g_uri_escape_string(valid, NULL, FALSE) : NULL;

	if (escaped)
		html_add(html, "&amp;%s=%s", name, escaped);
}

void page_add_finding(Html *html, const Finding *finding)
{
	g_autofree char *text = shorten(finding->text);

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
	if (finding->bisection)
		html_add(html, " <a class=\"aside\" href=\"#/bisection?id=%u\">bisection:%u</a>",
			 (guint)finding->bisection, (guint)finding->bisection);
	if (*text)
		html_add(html, " <code>%s</code>", text);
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

void page_add_tally(Html *html, const char *view, gint64 run, const char *state, const char *words,
		    guint count)
{
	if (count > 0)
		html_add(html,
			 "<li><a class=\"chip %s\" href=\"#/%s?run=%u&amp;state=%s\">"
			 "<b>%u</b> %s</a></li>",
			 state, view, (guint)run, state, count, words);
}
