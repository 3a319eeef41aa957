/* The whole bisection, told from the start. */
#pragma once

#include "search/state.h"

/* Fills the search's findings as far as the answers so far reach. */
Step plan_bisection(Search *search);
