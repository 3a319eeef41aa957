/* From two ends to one confirmed cause. */
#pragma once

#include "search/findings.h"

/* For estimates of the runs that are left. */
enum {
	RUNS_OF_ENDS = 2,
	RUNS_TO_CONFIRM = 5,
};

/* Of the failure that `bad` shows in the search's focus. The caller owns `found`. */
Step seek_cause(Search *search, Candidate *bad, Finding **found);
