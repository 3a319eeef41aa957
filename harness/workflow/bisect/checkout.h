/* Tells the user which of their own code a bisection runs, and what it lacks. */
#pragma once

#include "workflow/bisect/ends.h"

/* For prepared ends, before the first run. */
void checkout_announce(const Ends *ends);

/* Adds to the reason and gives TRUE, if an end fails for want of the current folder's project. */
gboolean checkout_advise(const Ends *ends, Bisection *result);
