/* The twin shows whether a failure is the case's own, or breaks everything in that environment. */
#pragma once

#include "search/state.h"

/* Runs the twin wherever a failure of a new kind has turned up. */
Step twin_check_new_failures(Search *search);
