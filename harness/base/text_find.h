/* Finds and replaces parts of a text, and finds one value in a list of variables. */
#pragma once

#include <glib.h>

/* The first group of the first match, which the caller owns; or NULL. `text` may be NULL. */
char *text_first_group(const char *pattern, const char *text);

/* A copy with `replacement`, taken literally, for each match. The caller owns it. */
char *text_replace(const char *pattern, const char *text, const char *replacement);

/* Whether it matches any of the patterns, in which * and ? are wildcards. */
gboolean text_matches_any(const char *const *patterns, const char *text);

/* The last line that is not blank, where a program says why it failed. Strips `text` in place. */
const char *text_last_line(char *text);

/* NULL if it is unset or empty. */
const char *variable_value(const char *const *envp, const char *name);
