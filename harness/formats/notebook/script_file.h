/* A file that can be run: Python source, or a notebook. */
#pragma once

#include "model/case.h"

/* Its Python, which for a notebook is without saved outputs. The caller owns the result. */
char *script_read_source(const char *path, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* As it may be stored and shown, without secrets. NULL if the case has none that can be read. */
char *script_read_masked(const Case *subject, Script script) G_GNUC_WARN_UNUSED_RESULT;

/* Gives a lone script's case the requirements that the file declares. Errors are INPUT. */
gboolean script_read_requirements(Case *subject, const char *path, GError **error);
