/* The measured values in the text of a bisection. */
#pragma once

#include "model/bisection.h"

/* "slow", "large" or "changed" for a trial that is worse than the good end; else its status. */
const char *measured_status(const Trial *trial);

/* Appends it between the two texts, unless it is NULL. */
void measured_append(GString *out, const char *before, const Measurement *measurement,
		     const char *after);
