#include "search/findings.h"

#include "search/packages/mix.h"

Findings *findings_new(void)
{
	Findings *findings = g_new0(Findings, 1);

	findings->verdict = VERDICT_INCONCLUSIVE;
	findings->causes = g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
	findings->good_waypoint = -1;
	findings->unexplained = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	return findings;
}

void findings_free(Findings *findings)
{
	if (!findings)
		return;
	upstream_unref(findings->upstream);
	g_free(findings->reason);
	g_ptr_array_unref(findings->causes);
	g_hash_table_unref(findings->unexplained);
	g_free(findings);
}

Step findings_give_up(Findings *findings, Verdict verdict, const char *format, ...)
{
	va_list arguments;

	findings->verdict = verdict;
	g_free(findings->reason);
	va_start(arguments, format);
	findings->reason = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return STEP_GAVE_UP;
}

Finding *finding_new(const Question *question)
{
	Finding *finding = g_new0(Finding, 1);

	finding->question = *question;
	finding->waypoint = -1;
	finding->tests = g_hash_table_new(g_str_hash, g_str_equal);
	finding->edges = g_ptr_array_new_with_free_func((GDestroyNotify)edge_free);
	return finding;
}

void finding_free(Finding *finding)
{
	if (!finding)
		return;
	g_ptr_array_unref(finding->edges);
	g_hash_table_unref(finding->tests);
	g_free(finding);
}

Edge *edge_new(Pair pair)
{
	Edge *edge = g_new0(Edge, 1);

	edge->pair = pair;
	edge->searched = g_ptr_array_new();
	edge->obstacles = g_ptr_array_new();
	return edge;
}

Edge *edge_copy(const Edge *edge)
{
	Edge *copy = g_memdup2(edge, sizeof(*edge));

	g_ptr_array_ref(copy->searched);
	g_ptr_array_ref(copy->obstacles);
	return copy;
}

void edge_free(Edge *edge)
{
	if (!edge)
		return;
	g_ptr_array_unref(edge->searched);
	g_ptr_array_unref(edge->obstacles);
	g_free(edge);
}

gboolean finding_blames(const Finding *finding, guint id)
{
	for (guint i = 0; i < finding->edges->len; i++) {
		const Edge *edge = finding->edges->pdata[i];

		if (mix_pin(edge->pair.before, id) != mix_pin(edge->pair.after, id))
			return TRUE;
	}
	return FALSE;
}
