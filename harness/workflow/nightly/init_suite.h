/* What a project's own tests need. */
#pragma once

#include "base/context.h"

/*
 * The project itself, its dependencies and those of its tests, set free to follow new releases.
 * NULL if there is nothing to follow. The caller owns the result.
 */
GStrv init_find_suite_requirements(const Context *context, const char *const *command);

/* Warns if setuptools will take the folders that init makes for packages, and refuse to build. */
void init_check_layout(const Context *context);
