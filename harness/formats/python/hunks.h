/* Cuts the difference between two states of a package's file into hunks. */
#pragma once

#include "model/hunk.h"

/* Appends each Hunk, in order. `before` or `after` is NULL where there is no such file. */
gboolean hunks_add_file(GPtrArray *hunks, const char *path, GBytes *before, GBytes *after,
			GError **error);
