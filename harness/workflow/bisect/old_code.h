/* An end from git gives packages alone. This tells when it is the code that has changed. */
#pragma once

#include "workflow/bisect/ends.h"

/* Says which code runs, if an end is a file in git. */
void old_code_announce(const Ends *ends);

/*
 * Where today's code, or some of its tests, fail at a good end from git, runs that revision's code
 * at the ends, and adds what that shows to the result.
 */
gboolean old_code_explain(const Ends *ends, gboolean by_test, Bisection *result, GError **error);
