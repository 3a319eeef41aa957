/* The bisection of a suite, test by test. */
#pragma once

#include "search/state.h"

/*
 * Unsets `applies`, having asked for nothing, where the tests' own results do not set the ends
 * apart. The command is then to be judged as a whole.
 */
Step suite_plan(Search *search, gboolean *applies);
