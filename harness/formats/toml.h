/* TOML, as the tree that the same data would have in JSON. Dates and times become null. */
#pragma once

#include "base/json.h"

G_BEGIN_DECLS

/* Errors are INPUT, and set `line` if they can. The caller owns the result. */
json_t *toml_parse(const char *text, guint *line, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The line on which a table of `root` starts, or 0. It parses `text` again, so is for errors. */
guint toml_line_of(const char *text, const json_t *root, const json_t *wanted);

/* For toml_parse(), which first keeps out what this would take too long over. */
json_t *toml_parse_checked(const char *text, guint *line, GError **error);

G_END_DECLS
