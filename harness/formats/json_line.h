/* Where a part of parsed JSON stands in its text, which jansson does not keep. */
#pragma once

#include "base/json.h"

/*
 * The line on which an object or an array of `root` starts, or 0 for anything else. `root` must be
 * as JSON_REJECT_DUPLICATES parsed it from `text`. It reads all that comes before, so is for
 * errors.
 */
guint json_line_of(const char *text, const json_t *root, const json_t *wanted);
