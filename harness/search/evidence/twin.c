#include "search/evidence/twin.h"

#include "model/same_failure.h"
#include "search/ask.h"
#include "search/evidence/judge.h"

static const Run *first_failure(const Candidate *candidate)
{
	for (guint i = 0; i < candidate_count(candidate, SCRIPT_FAILING); i++) {
		const Run *run = candidate_run(candidate, SCRIPT_FAILING, i);

		if (run->outcome->status == STATUS_FAIL)
			return run;
	}
	return NULL;
}

static gboolean is_familiar(const Search *search, const Outcome *failure)
{
	for (guint i = 0; i < search->numbered->len; i++) {
		const Candidate *candidate = search->numbered->pdata[i];
		const Run *known = first_failure(candidate);

		if (!known || candidate_count(candidate, SCRIPT_TWIN) == 0)
			continue;
		/* On the way to a fix any failure counts, so a twin must vouch for each. */
		if (search->options.seeks_fix && judge_twin_fails(candidate))
			continue;
		if (same_failure(known->outcome, failure))
			return TRUE;
	}
	return FALSE;
}

Step twin_check_new_failures(Search *search)
{
	for (guint i = 0; search->options.has_twin && i < search->numbered->len; i++) {
		Candidate *candidate = search->numbered->pdata[i];
		const Run *run = first_failure(candidate);

		if (run && candidate_count(candidate, SCRIPT_TWIN) == 0 &&
		    !is_familiar(search, run->outcome))
			return ask_run(search, candidate, SCRIPT_TWIN, run->trial->purpose);
	}
	return STEP_DONE;
}
