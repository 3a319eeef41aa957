/* How a case was run, as JSON whose paths start from a folder. The caller owns every result. */
#pragma once

#include "base/json.h"
#include "model/case.h"

/* A path outside `root`, which is absolute, stays as it is. So does one that is relative. */
json_t *recipe_from_case(const Case *subject, const char *root);

/* With `confined`, a path that could leave `root` is an error. Errors are INPUT. */
Case *recipe_to_case(const json_t *recipe, const char *root, gboolean confined,
		     GError **error) G_GNUC_WARN_UNUSED_RESULT;
