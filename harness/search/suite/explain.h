/* Gives each failing test a cause, or the reason why it has none. */
#pragma once

#include "search/findings.h"
#include "search/suite/whole.h"

/*
 * Adds to the findings, and removes each Regression from `open` once it has its answer. The reasons
 * go into `unexplained`, by the test's ID.
 */
Step explain_tests(Search *search, Candidate *bad, GArray *open, GHashTable *unexplained);
