/* The measured values in the line of a trial. */
#pragma once

#include "model/bisection.h"

/* "slow", "large" or "changed" for a trial that is worse than the good end; else its status. */
const char *measured_status(const Trial *trial);

/* Ends its line with what was measured, if anything. */
void measured_append(GString *line, const Trial *trial);
