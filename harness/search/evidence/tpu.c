#include "search/evidence/tpu.h"

#include "model/tpu_trouble.h"
#include "search/ask.h"

/* Busy runs in a row, after which one command gives up. */
#define PATIENCE 10

static gboolean was_just_busy(const Run *run)
{
	return run->trial && !run->recalled && outcome_met_busy_tpu(run->trial->outcome);
}

void tpu_check_busy(Search *search)
{
	const GPtrArray *history = search->history;
	guint streak = 0;

	while (streak < history->len && was_just_busy(history->pdata[history->len - 1 - streak]))
		streak++;
	if (streak < PATIENCE)
		return;

	const Run *last = history->pdata[history->len - 1];
	ask_user(search,
		 "Nothing can be tested while %s. Free the TPU, then continue with --resume",
		 last->trial->outcome->reason);
}

Outcome *tpu_judge_outcome(const Search *search, const Outcome *outcome)
{
	const Manifest *good = search->options.good;

	if (!outcome_lacks_libtpu(outcome) || search->options.has_twin || !good ||
	    !manifest_has_libtpu(good))
		return outcome_ref(outcome);

	Outcome *failure = outcome_new(STATUS_FAIL);

	failure->signature = g_strdup(outcome->reason);
	failure->reason = g_strdup(outcome->reason);
	failure->exit_status = outcome->exit_status;
	failure->seconds = outcome->seconds;
	failure->log = g_strdup(outcome->log);
	failure->host_hash = g_strdup(outcome->host_hash);
	return failure;
}
