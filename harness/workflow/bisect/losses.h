/* Our copy of an end may fail only because it lacks a pin that could not be had here. */
#pragma once

#include "workflow/bisect/ends.h"

/* Takes back each cause that such a pin may explain, and those that were found after it. */
void losses_withdraw_causes(const Ends *ends, Bisection *result);
