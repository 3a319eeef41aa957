#include "report/text/sequels.h"

#include "report/phrase.h"
#include "report/sequels.h"
#include "report/text/style.h"

enum {
	MOST_HUNKS = 6,
	MOST_LINES_OF_A_HUNK = 40,
	MOST_LINES_OF_A_SCRIPT = 40,
};

#define INDENT "    "

typedef struct {
	GString *out;
	gboolean colour;
} Page;

static Style style_in_diff(const char *line)
{
	if (*line == '+' || *line == '-')
		return *line == '+' ? STYLE_GOOD : STYLE_BAD;
	return STYLE_DIM;
}

static Style style_in_script(G_GNUC_UNUSED const char *line)
{
	return STYLE_ACCENT;
}

static void say_text(const Page *page, const char *indent, const char *text, guint most_lines,
		     Style (*style_of)(const char *line))
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	guint count = g_strv_length(lines) - g_str_has_suffix(text, "\n");

	for (guint i = 0; i < MIN(count, most_lines); i++)
		say(page, style_of(lines[i]), "%s%s\n", *lines[i] ? indent : "", lines[i]);
	if (count > most_lines)
		say(page, STYLE_DIM, "%sand %u more lines; --format json has them\n", indent,
		    count - most_lines);
}

void diff_append(GString *out, gboolean colour, const char *diff)
{
	say_text(&(Page){ out, colour }, "", diff, G_MAXUINT, style_in_diff);
}

static void say_row(const Page *page, const char *label, Style style, const char *text)
{
	if (!text)
		return;
	say(page, STYLE_PLAIN, "  %-9s", label);
	say(page, style, "%s", text);
	say(page, STYLE_PLAIN, "\n");
}

static void say_lines(const Page *page, const Upstream *upstream)
{
	g_autofree char *claim = upstream_claim(upstream);

	say(page, STYLE_PLAIN, "  Lines    %s:\n\n", claim);
	for (guint i = 0; i < MIN(upstream->lines->len, MOST_HUNKS); i++) {
		const UpstreamLines *lines = upstream->lines->pdata[i];
		g_autofree char *place = upstream_place(lines);

		say(page, STYLE_BOLD, INDENT "%s\n", place);
		say_text(page, INDENT, lines->diff, MOST_LINES_OF_A_HUNK, style_in_diff);
		say(page, STYLE_PLAIN, "\n");
	}
	if (upstream->lines->len > MOST_HUNKS)
		say(page, STYLE_DIM, INDENT "and %u more; --format json has them all\n\n",
		    upstream->lines->len - MOST_HUNKS);
}

static void say_runs(const Page *page, const Upstream *upstream)
{
	if (upstream->commit)
		say(page, STYLE_DIM, "  Runs     %u for the commit, and %u for its lines\n",
		    upstream->runs - upstream->runs_for_lines, upstream->runs_for_lines);
	else if (upstream->runs > 0)
		say(page, STYLE_DIM, "  Runs     %u\n", upstream->runs);
}

void upstream_append(GString *out, gboolean colour, const Upstream *upstream)
{
	const Page page = { out, colour };
	g_autofree char *span = upstream_span(upstream);

	say(&page, STYLE_BOLD, "Upstream of %s %s -> %s\n", upstream->name,
	    upstream->from ? upstream->from : "absent", upstream->to ? upstream->to : "absent");
	if (upstream->commit) {
		say(&page, STYLE_PLAIN, "  Commit   ");
		say(&page, STYLE_ACCENT, "%.8s", upstream->commit);
		say(&page, STYLE_PLAIN, " %s\n", upstream->subject ? upstream->subject : "");
	}
	if (span)
		say(&page, STYLE_PLAIN, "  Range    %u commit%s: %s\n", upstream->candidates->len,
		    phrase_plural(upstream->candidates->len), span);
	if (upstream->reason)
		say(&page, upstream->cleared_by ? STYLE_PLAIN : STYLE_WARNING, "  %s.\n",
		    upstream->reason);
	say_row(&page, "Link", STYLE_PLAIN, upstream->commit_link);
	say_row(&page, "Review", STYLE_PLAIN, upstream->pull_request_link);
	say_row(&page, "Compare", STYLE_PLAIN, upstream->comparison_link);
	say_runs(&page, upstream);
	if (upstream->lines->len > 0)
		say_lines(&page, upstream);
	else
		say(&page, STYLE_PLAIN, "\n");
}

void reduction_append(GString *out, gboolean colour, const Reduction *reduction)
{
	const Page page = { out, colour };
	g_autofree char *headline = reduction_headline(reduction);
	g_autofree char *files = g_strjoinv(", ", reduction->files);

	say(&page, STYLE_BOLD, "Minimal case");
	say(&page, STYLE_PLAIN, " in %s: %s, after %u run%s\n\n", reduction->folder, headline,
	    reduction->runs, phrase_plural(reduction->runs));
	say_text(&page, INDENT, reduction->script, MOST_LINES_OF_A_SCRIPT, style_in_script);
	say(&page, STYLE_PLAIN, "\n");
	say_row(&page, "Needs", STYLE_PLAIN, *files ? files : NULL);
	say_row(&page, "Twin", STYLE_PLAIN,
		reduction->twin ? "working.py makes one small change, and passes with both releases"
				: NULL);
	if (reduction->cut_short)
		say(&page, STYLE_WARNING, "  " REDUCTION_CUT_SHORT "\n");
	if (*files || reduction->twin || reduction->cut_short)
		say(&page, STYLE_PLAIN, "\n");
}

char *upstreams_to_text(const Bisection *bisection, gboolean colour)
{
	const Page page = { g_string_new("\n"), colour };
	g_autoptr(GPtrArray) upstreams = bisection_list_upstreams(bisection);

	for (guint i = 0; i < upstreams->len; i++)
		upstream_append(page.out, colour, upstreams->pdata[i]);
	say(&page, STYLE_PLAIN, "Target: %s (%s)\n", bisection->target, bisection->target_title);
	return g_string_free(page.out, FALSE);
}
