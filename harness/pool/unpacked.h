/* The packages that uv and micromamba keep unpacked, and link into every environment. */
#pragma once

#include "base/context.h"

/* $UV_CACHE_DIR, or else a folder of our cache. The caller owns the path. */
char *unpacked_uv_cache(const Context *context);

/* Add the folder of each package. Its installer fetches or unpacks a missing one again. */
void unpacked_list_wheels(const char *uv_cache, GPtrArray *folders);
void unpacked_list_conda(const char *packages, GPtrArray *folders);

/* Keeps an installer from starting. Gives a descriptor to close, or -1 if one stays at work. */
int unpacked_lock(const Context *context, const char *path);

/* Removes a file or folder so that nobody finds a part of it, even if we are killed. */
gboolean unpacked_discard(const char *path, GError **error);
