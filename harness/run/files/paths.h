/* Questions about paths in the user's folders. The caller owns every string. */
#pragma once

#include <glib.h>

/* As realpath(), for an absolute path whose last parts need not exist. */
char *path_resolve_links(const char *path);

/* The path itself if it exists, or else the nearest folder above it that does. */
char *path_nearest_existing(const char *path);

/* Whether the folder is a virtual environment or a conda environment. */
gboolean path_is_environment(const char *folder);
