/* The runs that confirmed a cause for one test also show which other tests it breaks. */
#pragma once

#include "search/findings.h"
#include "search/suite/whole.h"

/* Adds to the finding's tests each Regression that its runs prove to be its own. */
Step attribute_tests(Finding *finding, const GArray *regressions);
