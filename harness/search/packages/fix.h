/* What happens to a failure in later releases. */
#pragma once

#include "search/findings.h"

/* Sets each edge's `first_fixed`, where a release after the bad end's passes. */
Step fix_find(Finding *finding);

/* Whether two failures belong to one stage on the way to a fix. Any two crashes do. */
gboolean fix_same_stage(const Outcome *a, const Outcome *b);

/* On the way to a fix, runs releases until each change of signature lies between neighbours. */
Step fix_map_stages(const Finding *finding);
