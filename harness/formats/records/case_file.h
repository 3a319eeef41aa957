/* Reads cases. The caller owns every result. */
#pragma once

#include "base/json.h"
#include "model/case.h"

/* A case's folder or a lone script. Errors are INPUT, and name the file and the field. */
Case *case_read(const char *path, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The text of a case.json, with its fields checked. `where` names it in errors. */
json_t *case_parse_definition(const char *text, const char *where,
			      GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* A command that runs in the current folder, without a shell. */
Case *case_from_command(const char *const *argv);
