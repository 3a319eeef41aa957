/*
 * Between two dates a package goes down only because the resolver made room for another's new
 * release. Where that fall is what fails, the new release is the culprit.
 */
#pragma once

#include "search/findings.h"

/*
 * Sets `edge`, which the caller owns, to the boundary of such a release; or to NULL. A fall that is
 * found is noted in the findings either way.
 */
Step fall_find_edge(const Question *question, Edge **edge);

/* Whether the package of that id has an earlier release on the far side. */
gboolean fall_within(Pair pair, guint id);
