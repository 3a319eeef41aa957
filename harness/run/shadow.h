/* Judges a file that Python imported in place of an installed one. */
#pragma once

#include "run/record.h"

/*
 * What is wrong and what to do, if it hides a pinned package. NULL if it is meant: the user's own
 * checkout, the very release that is pinned, or a module that only shares its name. The caller owns
 * the result.
 */
char *shadow_explain(const InstalledImport *import);
