/* Changes to an environment, as commands to paste. */
#pragma once

#include "model/diff.h"

/* Appends indented lines that make each Change. With `exact`, pip is told to resolve nothing. */
void pins_append(GString *out, gboolean colour, const GPtrArray *changes, gboolean exact);

/* Gives each `pip install` in the commands those options, unless they are NULL. */
void pins_name_places(GString *commands, const char *pip_options);

/* Whether the changes both remove and pin that one's package, which is to install it anew. */
gboolean pins_reinstall(const GPtrArray *changes, const Change *change);

/* A Change that sets each of its variables. The caller owns the array. */
GPtrArray *pins_of_variables(const Manifest *manifest);

/* Whether one of them is a build constraint. */
gboolean pins_hold_tool(const GPtrArray *changes);
