/* The results of a project, in SQLite. For one thread; the caller owns every result. */
#pragma once

#include <glib.h>

typedef struct Store Store;

/*
 * Opens or makes the database in `folder`. One from a newer lastgood is refused, untouched. One
 * that we may not write to can be read, as it is at this moment, and each write fails.
 */
Store *store_open(const char *folder, GError **error) G_GNUC_WARN_UNUSED_RESULT;
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)
