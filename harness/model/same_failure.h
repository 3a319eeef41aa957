/* Whether two runs failed for the same reason. */
#pragma once

#include "model/outcome.h"

/* Both are failures. The answer is the same in either order. */
gboolean same_failure(const Outcome *a, const Outcome *b);
