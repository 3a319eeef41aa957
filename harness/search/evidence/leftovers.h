/*
 * Where runs have no private view of the user's folders, one may use what an earlier one left.
 * Two such runs differ in more than their candidates, so they prove nothing.
 */
#pragma once

#include "search/findings.h"

/* Gives up if a run on either side may have been decided by an earlier run's files. */
Step leftovers_check(Search *search, Pair pair);
