/* Narrows a difference in a package's code to the fewest hunks that change the result. */
#pragma once

#include "search/evidence/judge.h"
#include "search/upstream/laid.h"

/*
 * For a difference whose two ends were seen on the two sides. Each adds the lines to the findings'
 * Upstream once they are confirmed.
 */
Step lines_of_commits(const Question *question, const Difference *difference);

/* What the two wheels alone allow. It also tells where the cause is. */
Step lines_of_wheels(const Question *question, const GPtrArray *hunks);
