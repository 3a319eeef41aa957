/* Picks one value out of a text, or out of a list of variables. */
#pragma once

#include <glib.h>

/* The first group of the first match, which the caller owns; or NULL. `text` may be NULL. */
char *text_first_group(const char *pattern, const char *text);

/* NULL if it is unset or empty. */
const char *variable_value(const char *const *envp, const char *name);
