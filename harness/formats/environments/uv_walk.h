/* A uv.lock serves every platform, so what is installed is what the project leads to from here. */
#pragma once

#include "formats/environments/reading.h"

/* A set that holds each entry of "package" that `uv sync` installs. The caller owns the set alone.
 */
GHashTable *uv_walk(Reading *reading, const json_t *root, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Of a project in this workspace or beside it; else NULL. */
const char *uv_entry_folder(const json_t *entry);
