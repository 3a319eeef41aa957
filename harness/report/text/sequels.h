/* What `upstream` and `reduce` found, for a terminal. */
#pragma once

#include "model/bisection.h"

/* A unified diff, in the colours of a hunk. */
void diff_append(GString *out, gboolean colour, const char *diff);

/* Each is a block under its own heading, and ends with an empty line. */
void upstream_append(GString *out, gboolean colour, const Upstream *upstream);
void reduction_append(GString *out, gboolean colour, const Reduction *reduction);

/* All that was found upstream of a bisection, with its target. The caller owns the result. */
char *upstreams_to_text(const Bisection *bisection, gboolean colour);
