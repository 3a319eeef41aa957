/* Tells the user what to add where a bisection could not begin for want of a module. */
#pragma once

#include "workflow/bisect/ends.h"

/* Adds to the reason, if the run on which the search gave up lacked a module. */
void missing_advise(const Ends *ends, Bisection *result);
