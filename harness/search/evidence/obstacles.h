/*
 * Candidates that could not be judged keep the sides of a boundary apart. A short outage looks the
 * same, so each kind of obstacle must show again after the world was seen to be in order.
 */
#pragma once

#include "search/evidence/judge.h"

/* Each Candidate near the pair that has run and cannot be judged. The caller owns the array. */
GPtrArray *obstacles_within(const Question *question, Pair pair);

/* Whether one of them can now be judged. */
gboolean obstacles_have_lifted(const Question *question, const GPtrArray *obstacles);

Step obstacles_confirm(const Question *question, Pair pair, const GPtrArray *obstacles);
