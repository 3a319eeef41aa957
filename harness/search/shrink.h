/* Whether a cut-down script still shows a boundary. It asks for runs until it can tell. */
#pragma once

#include "model/bisection.h"

typedef enum {
	SHRINK_RUN_FAILING, /* on the side where the original fails */
	SHRINK_RUN_PASSING,
	SHRINK_HOLDS,  /* it is what it is meant to be */
	SHRINK_PASSES, /* on the failing side */
	SHRINK_BREAKS, /* it fails in another way, or on the passing side */
} ShrinkStep;

typedef enum {
	SHRINK_SMALLER, /* must fail as the original does on one side, and pass on the other */
	SHRINK_FINAL,   /* likewise, but more than once and in turns */
	SHRINK_TWIN,    /* must pass on both */
} ShrinkClaim;

typedef struct {
	const Bisection *bisection; /* which tells how flaky the original is */
	const Outcome *failure;     /* of the original */
	guint rejections[2];        /* by ShrinkStep, how often a run on that side ended a claim */
} ShrinkQuestion;

/* Each array has the Outcome of each run on that side so far. */
ShrinkStep shrink_judge(const ShrinkQuestion *question, ShrinkClaim claim, const GPtrArray *failing,
			const GPtrArray *passing);

/* The most runs that judging such a claim can take. */
guint shrink_most_runs(const ShrinkQuestion *question, ShrinkClaim claim);
