/* What the runs of the whole suite say about which tests are in question. */
#pragma once

#include "model/tests.h"
#include "search/evidence/noise.h"
#include "search/state.h"

/* The TestResults of the candidate's whole runs, oldest first. The caller owns the array alone. */
GPtrArray *whole_runs(const Search *search, const Candidate *candidate);

/* Asks for another. */
Step whole_run(Search *search, Candidate *candidate, Purpose purpose);

Tally whole_tally(const GPtrArray *runs, const char *id);

/* A test that has passed at the good end, and fails at another. */
typedef struct {
	const char *id;
	const Outcome *failure;
	double seconds; /* at the slower end */
} Regression;

/* Those of one run. The caller owns the array. */
GArray *whole_regressions(const Search *search, const TestResults *run);

/* Those of the bad end's first run that has any. */
GArray *whole_regressions_of_bad_end(const Search *search);

/* Those that fail in every run of the candidate; NULL if it has no run. */
GArray *whole_lasting_regressions(const Search *search, const Candidate *candidate);
