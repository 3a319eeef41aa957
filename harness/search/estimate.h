/* How many runs are left. It is only shown, and no decision rests on it. */
#pragma once

#include "search/evidence/judge.h"

enum {
	RUNS_FOR_A_NOISY_BIT = 3
};

/* From a boundary whose sides have these runs, to the end of its search. */
double estimate_confirming(const Question *question, Tally healthy, Tally faulty, double bar);

/* For each Regression that fails in another way than the one that is being searched. */
double estimate_other_kinds(const GArray *regressions);
