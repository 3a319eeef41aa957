/*
 * A project's requirements without their pins and upper bounds, so that they follow new releases.
 */
#pragma once

#include "base/context.h"

/*
 * From requirements.in, pyproject.toml or requirements.txt: the first that names any, and which
 * `source` is set to. NULL if none does. Warns of what it leaves out. The caller owns the result.
 */
GStrv init_find_requirements(const Context *context, const char **source);

/* Likewise for the text of one such file. */
GStrv init_parse_requirements(const Context *context, const char *path, const char *text);

/* Likewise for a requirement a line, whatever the file that they came from. */
GStrv init_parse_entries(const Context *context, const char *path, const char *text);
