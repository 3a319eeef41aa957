#include "search/evidence/leftovers.h"

/* NULL if none of its runs used any. */
static GStrv find_used(const Candidate *candidate)
{
	for (guint i = 0; candidate && i < candidate_count(candidate, SCRIPT_FAILING); i++) {
		const Outcome *outcome =
			candidate_run(candidate, SCRIPT_FAILING, i)->trial->outcome;

		if (outcome->shared_files && outcome->written && outcome->written[0])
			return outcome->written;
	}
	return NULL;
}

Step leftovers_check(Search *search, Pair pair)
{
	GStrv used = find_used(pair.after) ? find_used(pair.after) : find_used(pair.before);

	if (!used)
		return STEP_DONE;

	g_autofree char *names = g_strjoinv(", ", used);
	return findings_give_up(search->findings, VERDICT_INCONCLUSIVE,
				"Runs used files that earlier runs left behind (%s), and this "
				"machine cannot give each run a private view of your folders. Make "
				"the case delete those files first, or allow them with --share",
				names);
}
