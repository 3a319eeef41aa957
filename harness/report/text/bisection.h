/* A bisection, for people. The caller owns every result. */
#pragma once

#include "model/bisection.h"

char *bisection_to_text(const Bisection *bisection, gboolean colour);

/* One line of progress. */
char *trial_to_text(const Trial *trial, const char *noun);
