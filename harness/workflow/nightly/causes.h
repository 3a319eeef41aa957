/* Groups the failures of a night by what caused them. */
#pragma once

#include "model/bisection.h"
#include "model/night.h"

/* In place of those that the result had. */
void nightly_take_causes(Night *night, NightResult *result, const Bisection *bisection);

/* Of the same failure on an earlier night, with all that tells how its bisection stands. */
void nightly_inherit_causes(Night *night, NightResult *result, const NightResult *earlier);

/* The Change of every culprit, borrowed. The caller owns the array. */
GPtrArray *nightly_list_culprits(const Night *night);
