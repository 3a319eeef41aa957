#include "search/evidence/candidate.h"

void candidate_init(Candidate *candidate, const CandidateKind *kind, guint serial)
{
	*candidate = (Candidate){ .kind = kind, .serial = serial };
	for (size_t script = 0; script < G_N_ELEMENTS(candidate->runs); script++)
		candidate->runs[script] = g_ptr_array_new();
}

void candidate_clear(Candidate *candidate)
{
	g_free(candidate->label);
	for (size_t script = 0; script < G_N_ELEMENTS(candidate->runs); script++)
		g_ptr_array_unref(candidate->runs[script]);
}

Manifest *candidate_manifest(Candidate *candidate)
{
	return candidate->kind->manifest(candidate);
}

guint candidate_count(const Candidate *candidate, Script script)
{
	return candidate->runs[script]->len;
}

const Run *candidate_run(const Candidate *candidate, Script script, guint index)
{
	return candidate->runs[script]->pdata[index];
}

const Outcome *candidate_outcome(const Candidate *candidate, Script script, guint index)
{
	return candidate_run(candidate, script, index)->outcome;
}

const Run *candidate_last_run(const Candidate *candidate, Script script)
{
	guint count = candidate_count(candidate, script);

	return count > 0 ? candidate_run(candidate, script, count - 1) : NULL;
}

guint candidate_count_fresh(const Candidate *candidate)
{
	guint fresh = 0;

	for (guint i = 0; i < candidate_count(candidate, SCRIPT_FAILING); i++)
		fresh += !candidate_run(candidate, SCRIPT_FAILING, i)->recalled;
	return fresh;
}

gboolean candidate_has_own_run(const Candidate *candidate)
{
	const Run *last = candidate_last_run(candidate, SCRIPT_FAILING);

	return last && !last->inherited;
}

gboolean pair_equal(Pair a, Pair b)
{
	return a.before == b.before && a.after == b.after;
}

guint pair_distance(Pair pair)
{
	return pair.before ? pair.before->kind->distance(pair.before, pair.after) : 0;
}
