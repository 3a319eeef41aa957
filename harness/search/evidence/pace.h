/*
 * Whether a run was slow. A machine's speed drifts, so a run is measured against the runs of the
 * good end that came just before and just after it, and not against one baseline.
 */
#pragma once

#include "search/evidence/candidate.h"

typedef enum {
	PACE_FAST,
	PACE_SLOW,
	PACE_UNCLEAR, /* it was a slow warm-up, or the machine changed its speed around it */
} Pace;

/* For a run that passed. It is slow if it took `factor` times as long as `good`. */
Pace pace_of(const Run *run, const Candidate *good, double factor);

/* How many runs of a candidate can serve as the measure of its speed. */
guint pace_count_timed(const Candidate *candidate);

/* Whether `good` was timed after that run. */
gboolean pace_is_bracketed(const Run *run, const Candidate *good);
