/* The packages that uv and micromamba keep unpacked in our cache, and link into environments. */
#pragma once

#include "base/context.h"

/*
 * The folders, anywhere in uv's cache, that hold an unpacked wheel. They are only to be read,
 * because uv keeps records that point to them: uv_cache_clean() removes both.
 */
GPtrArray *unpacked_list_wheels(const char *uv_cache) G_GNUC_WARN_UNUSED_RESULT;
/* The name of the package, which the caller owns; or NULL if the folder is no unpacked wheel. */
char *unpacked_wheel_name(const char *folder);

/* The folder of each conda package. micromamba unpacks a missing one again. */
GPtrArray *unpacked_list_conda(const Context *context) G_GNUC_WARN_UNUSED_RESULT;

/* Removes a file or folder so that nobody finds a part of it, even if we are killed. */
gboolean unpacked_discard(const char *path, GError **error);
