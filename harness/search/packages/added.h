/*
 * A release that brings a new dependency brings some release of it. An earlier one may pass, and
 * then the fault is in that dependency, although no end has a version of it that works.
 */
#pragma once

#include "search/findings.h"

/* Sets `passing` to the edge's far side with an earlier release of such a dependency, or to NULL.
 */
Step added_find_passing(const Finding *finding, const Edge *edge, Candidate **passing);
