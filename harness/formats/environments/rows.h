/* Lists with a package a line. The text is as pasted_remove() gives it. */
#pragma once

#include "formats/environments/reading.h"

/* Ignores case, and matches bytes. */
GRegex *rows_regex(const char *pattern);

/* Whether any line matches, without the spaces around it. Only the start of a long one counts. */
gboolean rows_any(const char *text, const char *pattern);

/* The same for the first that is no comment. */
gboolean rows_first(const char *text, const char *pattern);

/* `words` has at least one, and the reading is at their line. */
typedef gboolean (*RowFunc)(Reading *reading, char **words, void *data, GError **error);

/* Calls `read` for each line but comments and the rules under headings. */
gboolean rows_read(Reading *reading, const char *text, RowFunc read, void *data, GError **error);

/* Refuses a line for not having the `expected` form. */
gboolean rows_refuse(const Reading *reading, char **words, const char *expected, GError **error);
