#include "report/ci/sequels.h"

#include "report/sequels.h"

enum {
	LARGEST_BLOCK = 3000 /* bytes */
};

static void add_block(Markdown *out, const char *language, const char *text)
{
	if (strlen(text) > LARGEST_BLOCK)
		markdown_add(out, "(It is too long to show here.)\n\n");
	else
		markdown_add_block(out, language, text);
}

static void add_lines(Markdown *out, const Upstream *upstream, guint most)
{
	g_autofree char *claim = upstream_claim(upstream);

	markdown_add(out, "%s.\n\n", claim);
	for (guint i = 0; i < MIN(upstream->lines->len, most); i++) {
		const UpstreamLines *lines = upstream->lines->pdata[i];

		markdown_add(out, "`%s`", lines->file);
		if (lines->function)
			markdown_add(out, ", in `%s`", lines->function);
		markdown_add(out, ":\n\n");
		add_block(out, "diff", lines->diff);
	}
	if (upstream->lines->len > most)
		markdown_add(out, "And %u more.\n\n", upstream->lines->len - most);
}

void markdown_add_upstream(Markdown *out, const Upstream *upstream, guint most_hunks)
{
	g_autofree char *headline = upstream_headline(upstream);

	if (upstream->cleared_by)
		markdown_add(out, "%s: %s.\n\n", upstream->name, upstream->reason);
	if (!headline)
		return;
	markdown_add(out, "In %s, the change comes from %s", upstream->name, headline);
	markdown_add_link(out, " \u00b7 ", "commit", upstream->commit_link);
	markdown_add_link(out, " \u00b7 ", "pull request", upstream->pull_request_link);
	markdown_add_link(out, " \u00b7 ", "compare the releases", upstream->comparison_link);
	markdown_add(out, "\n\n");
	if (upstream->state == UPSTREAM_RANGE && upstream->reason)
		markdown_add(out, "%s.\n\n", upstream->reason);
	if (upstream->lines->len > 0)
		add_lines(out, upstream, most_hunks);
}

void markdown_add_reduction(Markdown *out, const Reduction *reduction)
{
	g_autofree char *headline = reduction_headline(reduction);

	markdown_add(out, "A minimal case is in `%s` (%s):\n\n", reduction->folder, headline);
	add_block(out, "python", reduction->script);
	if (reduction->cut_short)
		markdown_add(out, REDUCTION_CUT_SHORT "\n\n");
}
