/* From two ends that differ to one confirmed cause: its culprits, and what they need to run. */
#pragma once

#include "search/findings.h"

/* Fills in the finding. It has no edges if the changes could not be told apart. */
Step cause_find(Finding *finding, gboolean use_waypoints);
