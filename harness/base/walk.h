/* Visits large trees quickly. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

/* `path` is relative to the root. For a folder, the result says whether to enter it. */
typedef gboolean (*Visitor)(const char *path, const struct stat *status, void *data);

/* Follows no link below the root, and passes over what cannot be read. */
void walk_tree(const char *root, Visitor visit, void *data);

/* The paths below `folder` that match a shell pattern. The caller owns them. */
GStrv walk_matches(const char *folder, const char *pattern);
