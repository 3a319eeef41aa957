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

static const char *failed_import(const Outcome *outcome)
{
	return outcome_failed_on_import(outcome)
		       ? ((const Root *)outcome->roots->pdata[0])->importing
		       : NULL;
}

/*
 * Whether the twin has already failed to import the same module elsewhere. This is never assumed if
 * the case itself is about an import, because the twin may work around that.
 */
static gboolean dooms_twin(const Search *search, const Outcome *failure)
{
	const Run *sought = first_failure(search->bad);
	const char *module = failed_import(failure);

	if (!module || !sought || failed_import(sought->outcome))
		return FALSE;
	for (guint i = 0; i < search->numbered->len; i++) {
		const Run *twin = candidate_last_run(search->numbered->pdata[i], SCRIPT_TWIN);

		if (twin && g_strcmp0(failed_import(twin->outcome), module) == 0)
			return TRUE;
	}
	return FALSE;
}

Step twin_check_new_failures(Search *search)
{
	for (guint i = 0; search->options.has_twin && i < search->numbered->len; i++) {
		Candidate *candidate = search->numbered->pdata[i];
		const Run *run = first_failure(candidate);
		gboolean is_new = run && candidate_count(candidate, SCRIPT_TWIN) == 0 &&
				  !is_familiar(search, run->outcome);

		candidate->twin_is_doomed =
			is_new &&
			dooms_twin(search, candidate_last_run(candidate, SCRIPT_FAILING)->outcome);
		if (is_new && !candidate->twin_is_doomed)
			return ask_run(search, candidate, SCRIPT_TWIN, run->trial->purpose);
	}
	return STEP_DONE;
}
