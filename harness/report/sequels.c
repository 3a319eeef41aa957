#include "report/sequels.h"

#include "report/phrase.h"

char *upstream_span(const Upstream *upstream)
{
	const GPtrArray *ids = upstream->candidates;

	if (ids->len <= 1)
		return ids->len > 0 ? g_strndup(ids->pdata[0], 8) : NULL;
	return g_strdup_printf("%.8s to %.8s", (char *)ids->pdata[0],
			       (char *)ids->pdata[ids->len - 1]);
}

char *upstream_place(const UpstreamLines *lines)
{
	return g_strjoin(", in ", lines->file, lines->function, NULL);
}

char *upstream_headline(const Upstream *upstream)
{
	guint count = upstream->candidates->len;
	g_autofree char *span = upstream_span(upstream);

	if (upstream->commit)
		return g_strdup_printf("commit %.8s, %s", upstream->commit,
				       upstream->subject ? upstream->subject : "");
	if (span)
		return g_strdup_printf("a range of %u commit%s, %s", count, phrase_plural(count),
				       span);
	if (upstream->lines->len == 0)
		return NULL;

	g_autofree char *place = upstream_place(upstream->lines->pdata[0]);
	return g_strconcat("lines of ", place, upstream->lines->len > 1 ? ", and more" : "", NULL);
}

char *upstream_claim(const Upstream *upstream)
{
	return g_strdup_printf("%s %u of %u hunk%s%s is enough to %s behaviour%s",
			       upstream->taken_back ? "Reverting" : "Applying",
			       upstream->lines->len, upstream->hunks,
			       phrase_plural(upstream->hunks),
			       upstream->state == UPSTREAM_WHEELS ? " between the wheels" : "",
			       upstream->taken_back ? "restore the old" : "cause the new",
			       upstream->fewest ? "" : "; fewer may be enough");
}

char *reduction_headline(const Reduction *reduction)
{
	return g_strdup_printf("%u line%s, from %u", reduction->lines_after,
			       phrase_plural(reduction->lines_after), reduction->lines_before);
}
