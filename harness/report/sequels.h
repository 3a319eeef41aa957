/* Words for what `upstream` and `reduce` found. The caller owns every result. */
#pragma once

#include "model/reduction.h"
#include "model/upstream.h"

#define REDUCTION_CUT_SHORT "The reduction stopped early, so the case may shrink further."

/* "commit 83ee2fdc, Make cutout...", "a range of 5 commits...", "lines of a.py"; or NULL. */
char *upstream_headline(const Upstream *upstream);

/* "1a2b3c4d to 5e6f7a8b", of its candidates; NULL if it has none. */
char *upstream_span(const Upstream *upstream);

/* "Applying 2 of 7 hunks is enough to cause the new behaviour" */
char *upstream_claim(const Upstream *upstream);

/* "a.py, in main" */
char *upstream_place(const UpstreamLines *lines);

/* "6 lines, from 130" */
char *reduction_headline(const Reduction *reduction);
