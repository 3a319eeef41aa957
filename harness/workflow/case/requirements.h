/* Finds the distributions behind a script's imports. */
#pragma once

#include "base/context.h"

/*
 * Sorted, and without the standard library. Asks the current environment, and warns of what it
 * had to guess or leave out. `folder` is where the script lies. The caller owns the result.
 */
GStrv case_requirements_infer(const Context *context, const char *const *modules,
			      const char *folder, GError **error) G_GNUC_WARN_UNUSED_RESULT;
