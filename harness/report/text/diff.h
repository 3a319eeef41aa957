/* Differences between environments, for people. */
#pragma once

#include "model/comparison.h"

/* `labels` names the two sides. The caller owns the result. */
char *diff_to_text(const Comparison *comparison, const char *const *labels, gboolean colour);
