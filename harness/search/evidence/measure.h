/* Judges a run against the good end by the search's Measure: time, memory or output. */
#pragma once

#include "search/state.h"

typedef enum {
	STANDING_LIKE_GOOD, /* as is every run where nothing is measured */
	STANDING_WORSE,
	STANDING_UNCLEAR,
} Standing;

/* For a run that passed. */
Standing measure_run(Search *search, const Run *run);

/* Of a run that is worse; NULL if nothing is measured. */
const char *measure_signature(const Search *search);

/* Whether the failure is that of running out of what is measured. */
gboolean measure_ran_out(const Search *search, const Outcome *failure);

/* Whether the good end has run often enough to be measured against. */
gboolean measure_has_baseline(const Search *search);

/* Whether the good end must run again before the candidate is believed to be worse. */
gboolean measure_wants_control(Search *search, const Candidate *candidate);

/* Sets what the run's trial tells of it, by all that is known now. */
void measure_trial(Search *search, const Run *run);

/* For a search that has ended: does so for every trial, and adds any note on what was ignored. */
void measure_conclude(Search *search, GPtrArray *notes);

/* Of the latest run on the side that is worse; or NULL. The caller owns it. */
Measurement *measure_boundary(Pair pair, gboolean seeks_fix);

/* "was not 2 times slower". The caller owns it. */
char *measure_tell_no_worse(const Search *search);
