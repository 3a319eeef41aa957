/* From two neighbouring releases to a commit and its lines, told from the start. */
#pragma once

#include "search/state.h"

/* Fills the findings' Upstream as far as the answers so far reach. */
Step plan_upstream(Search *search);
