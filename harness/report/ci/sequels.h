/* What `upstream` and `reduce` found, in Markdown. */
#pragma once

#include "model/reduction.h"
#include "model/upstream.h"
#include "report/ci/markdown.h"

/* A paragraph with its links, and then up to that many hunks. Nothing if it tells nothing. */
void markdown_add_upstream(Markdown *out, const Upstream *upstream, guint most_hunks);

/* A sentence, and the script if it is short. */
void markdown_add_reduction(Markdown *out, const Reduction *reduction);
