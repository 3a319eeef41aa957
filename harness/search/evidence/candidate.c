#include "search/evidence/candidate.h"

void candidate_init(Candidate *candidate, const CandidateKind *kind, guint serial)
{
	*candidate = (Candidate){ .kind = kind, .serial = serial };
	for (size_t script = 0; script < G_N_ELEMENTS(candidate->outcomes); script++)
		candidate->outcomes[script] =
			g_ptr_array_new_with_free_func((GDestroyNotify)outcome_unref);
}

void candidate_clear(Candidate *candidate)
{
	g_free(candidate->label);
	for (size_t script = 0; script < G_N_ELEMENTS(candidate->outcomes); script++)
		g_ptr_array_unref(candidate->outcomes[script]);
}

Manifest *candidate_manifest(Candidate *candidate)
{
	return candidate->kind->manifest(candidate);
}

gboolean pair_equal(Pair a, Pair b)
{
	return a.before == b.before && a.after == b.after;
}

guint pair_distance(Pair pair)
{
	return pair.before ? pair.before->kind->distance(pair.before, pair.after) : 0;
}
