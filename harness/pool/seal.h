/*
 * What each file of an environment looked like, to tell what a run did to it. Bytecode is left
 * out. So is the time of the last change of status, which every new hard link moves.
 */
#pragma once

#include "pool/watch.h"

#include <sys/stat.h>

typedef struct {
	guint64 inode, size, modified, mode;
} Stamp;

Stamp stamp_of(const struct stat *status);

/*
 * It is quicker with an `earlier` seal, since which only an installer has been at work. Adds each
 * folder that it looks into to the watch.
 */
gboolean seal_write(const char *seal, const char *prefix, const char *earlier, Watch *watch,
		    GError **error);

typedef struct {
	GPtrArray *added;    /* paths from the prefix */
	GHashTable *altered; /* what was edited, replaced or removed: its former Stamp, by path */
} Breach;

/* Passes over what the watch, which may be NULL, vouches for, and adds the rest to it. */
Breach *seal_compare(const char *seal, const char *prefix, Watch *watch) G_GNUC_WARN_UNUSED_RESULT;
void breach_free(Breach *breach);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Breach, breach_free)
