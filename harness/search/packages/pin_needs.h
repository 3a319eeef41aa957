/*
 * An old release may not run beside the newest of everything else, as scikit-learn 1.2 does not
 * beside numpy 2. What mends that belongs to the pin. It is no cause, since the user's own bad
 * environment does not have the old release.
 */
#pragma once

#include "search/findings.h"

/* The pinned-back package whose own code raised the finding's failure, or NULL. */
const Package *pin_needs_find_owner(const Finding *finding);
