/* Which of the tests in question the trials run, and whose cause is sought next. */
#pragma once

#include "search/suite/whole.h"

/* Puts the commonest failure first, and the quickest test first among those that share one. */
void sample_sort(GArray *regressions);

/*
 * All of the sorted regressions if they are quick, and else a few of each kind of failure. The
 * caller owns the array, whose Regression pointers are borrowed.
 */
GPtrArray *sample_take(const GArray *regressions);

/* The first that has behaved best so far, since a steady test is the cheapest to search by. */
const Regression *sample_choose(const Search *search, const GPtrArray *sample);
