/* Reads targets. The caller owns every result. */
#pragma once

#include "model/target.h"

/* A built-in name, or with a slash in it a folder. Errors are INPUT, and name the field. */
Target *target_load(const char *name_or_path, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The names of the built-in targets. */
GStrv target_list_builtin(void);
