/* Changes to an environment, as commands to paste. */
#pragma once

#include "model/diff.h"

/* Appends indented lines that make each Change. With `exact`, pip is told to resolve nothing. */
void pins_append(GString *out, gboolean colour, const GPtrArray *changes, gboolean exact);

/* A Change that sets each of its variables. The caller owns the array. */
GPtrArray *pins_of_variables(const Manifest *manifest);
