/* Keeps the files of an index in our cache. */
#pragma once

#include "resolve/pip/pylock.h"

/* A folder of the cache for what that text identifies. It may not exist. The caller owns it. */
char *download_folder(const Context *context, const char *identity);

/* Gives the file's path on this machine, which the caller owns. */
char *download_file(Tools *tools, const LockedFile *file, GError **error) G_GNUC_WARN_UNUSED_RESULT;
