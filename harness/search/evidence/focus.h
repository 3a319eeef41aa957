/*
 * One run of a suite is evidence for each of its tests. With the focus on a test, every run looks
 * as if that test had been the whole command, so the rest of the search need not know of tests.
 */
#pragma once

#include "model/tests.h"
#include "search/state.h"

void focus_set(Search *search, Focus focus);

/* Whether runs of that kind count in the focus. `tests` may be NULL. */
gboolean focus_takes(Focus focus, const TestResults *tests);

/* The tests for a new run with that purpose; NULL for all. The caller owns them. */
GStrv focus_select(const Search *search, Purpose purpose);
