/* The part of a result that is about tests. */
#pragma once

#include "search/state.h"

/* Adds the tests that were set aside or have no cause, and notes on the rest. */
void summary_add_tests(Bisection *result, const Search *search);
