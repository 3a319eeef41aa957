/*
 * Whether a run's output differs from the good end's. Each further run of the good end may show
 * that another value varies anyway, and then all earlier runs are judged again.
 */
#pragma once

#include "search/state.h"

void output_evidence_free(OutputEvidence *evidence);

/* NULL if it agrees. The search owns it, until the good end has run again. */
const Measurement *outputs_difference(Search *search, const Outcome *outcome);

/* How many runs of a candidate have an output to compare. */
guint outputs_count(const Candidate *candidate);

/* Whether two runs of the candidate disagree on a value that the good end has so far kept. */
gboolean outputs_waver(Search *search, const Candidate *candidate);

/* The name of a file to which each run of the candidate added, so that it holds them all; or NULL.
 */
const char *outputs_find_growing(const Candidate *candidate);

/* Whether anything at all is the same in each run of the good end. */
gboolean outputs_have_steady_value(Search *search);

/* A sentence on what is ignored, or NULL. The caller owns it. */
char *outputs_tell_variation(Search *search);

/* For ends that both pass, unmeasured: a number in which their logs differ, or NULL. Likewise. */
Measurement *outputs_compare_logs(const Candidate *good, const Candidate *bad);
