/* A record of the files of an environment, from which to tell what a run did to them. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

/* It leaves out the time of the last change of status, because every new hard link moves that. */
typedef struct {
	guint64 inode, size, modified, mode;
} Stamp;

Stamp stamp_of(const struct stat *status);

/* Records all below `prefix` in the file `seal`, except bytecode, which any run may write. */
gboolean seal_write(const char *seal, const char *prefix, GError **error);

/* Paths are relative to the prefix. */
typedef struct {
	GPtrArray *added;    /* a new folder is listed without its contents */
	GHashTable *altered; /* what was edited, replaced or removed: its former Stamp, by path */
	gboolean is_unknown; /* there was no seal to read, so every file counts as altered */
} Damage;

Damage *seal_compare(const char *seal, const char *prefix) G_GNUC_WARN_UNUSED_RESULT;
void damage_free(Damage *damage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Damage, damage_free)
