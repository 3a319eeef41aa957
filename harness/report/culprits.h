/* The changes that are to blame, without those only coupled to them. */
#pragma once

#include "model/bisection.h"

/* Each gives an array of borrowed Change. The caller owns the array. */
GPtrArray *culprits_of_cause(const Cause *cause);
GPtrArray *culprits_of_bisection(const Bisection *bisection);
