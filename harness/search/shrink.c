#include "search/shrink.h"

#include "model/same_failure.h"

#include <math.h>

enum {
	FINAL_ROUNDS = 2,
	MOST_TRIES = 6,
};

/* How often a flaky script that still has the fault may be given up for passing. */
static const double tolerable_loss = 0.1;

/* The runs in which a script with the fault should fail once. */
static guint count_tries(const ShrinkQuestion *question)
{
	double rate = question->bisection->noisy ? question->bisection->bad_failure_rate : 1;

	if (rate >= 1 - tolerable_loss)
		return 1;
	return rate > 0 ? (guint)MIN(ceil(log(tolerable_loss) / log(1 - rate)), MOST_TRIES)
			: MOST_TRIES;
}

static guint count_rounds(ShrinkClaim claim)
{
	return claim == SHRINK_FINAL ? FINAL_ROUNDS : 1;
}

guint shrink_most_runs(const ShrinkQuestion *question, ShrinkClaim claim)
{
	return count_rounds(claim) * (count_tries(question) + 1);
}

static guint count_passes(const GPtrArray *outcomes)
{
	guint count = 0;

	for (guint i = 0; i < outcomes->len; i++)
		count += ((const Outcome *)outcomes->pdata[i])->status == STATUS_PASS;
	return count;
}

static guint count_alike(const ShrinkQuestion *question, const GPtrArray *outcomes)
{
	guint count = 0;

	for (guint i = 0; i < outcomes->len; i++) {
		const Outcome *outcome = outcomes->pdata[i];

		count += outcome->status == STATUS_FAIL &&
			 same_failure_once_edited(question->failure, outcome);
	}
	return count;
}

ShrinkStep shrink_judge(const ShrinkQuestion *question, ShrinkClaim claim, const GPtrArray *failing,
			const GPtrArray *passing)
{
	guint rounds = count_rounds(claim);
	guint passes = count_passes(failing);
	guint failures = claim == SHRINK_TWIN ? 0 : count_alike(question, failing);

	if (count_passes(passing) < passing->len || passes + failures < failing->len)
		return SHRINK_BREAKS;
	if (claim == SHRINK_TWIN && passes < count_tries(question))
		return SHRINK_RUN_FAILING;
	if (claim == SHRINK_TWIN)
		return passing->len > 0 ? SHRINK_HOLDS : SHRINK_RUN_PASSING;
	/* Where most cuts break a check on both sides, the passing side tells that at once. */
	if (passing->len < failures ||
	    (passing->len == 0 && failing->len == 0 &&
	     question->rejections[SHRINK_RUN_PASSING] > question->rejections[SHRINK_RUN_FAILING]))
		return SHRINK_RUN_PASSING;
	if (failures >= rounds)
		return SHRINK_HOLDS;
	return passes > rounds * (count_tries(question) - 1) ? SHRINK_PASSES : SHRINK_RUN_FAILING;
}
