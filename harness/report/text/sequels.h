/* What `upstream` and `reduce` found, for a terminal. */
#pragma once

#include "model/bisection.h"

/* A unified diff, with each line after `indent`. It leaves out any past `most_lines`. */
void diff_append(GString *out, gboolean colour, const char *indent, const char *diff,
		 guint most_lines);

/* Each is a block under its own heading, and ends with an empty line. */
void upstream_append(GString *out, gboolean colour, const Upstream *upstream);
void reduction_append(GString *out, gboolean colour, const Reduction *reduction);

/* All that was found upstream of a bisection, with its target. The caller owns the result. */
char *upstreams_to_text(const Bisection *bisection, gboolean colour);
