/*
 * Whether a run took too much time or memory. A machine drifts, so a run is measured against the
 * runs of the good end that came just before and just after it, and not against one baseline.
 */
#pragma once

#include "search/evidence/measure.h"

/* For a run that passed. Unclear is a costly warm-up, or a machine that changed around it. */
Standing pace_of(const Run *run, const Candidate *good, const Measure *measure);

/* Its cost beside that of `good`; a time is NULL until that has one. The caller owns it. */
Measurement *pace_measure(const Run *run, const Candidate *good, const Measure *measure);

/* How many runs of a candidate can serve as the measure of its cost. */
guint pace_count_timed(const Candidate *candidate);

/* Whether `good` was measured after that run. */
gboolean pace_is_bracketed(const Run *run, const Candidate *good, const Measure *measure);
