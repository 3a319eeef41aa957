/* What a venv holds, as the installer recorded it on disk. */
#pragma once

#include <glib.h>

typedef struct {
	char *name; /* normalised */
	char *version;
	char *folder; /* its dist-info */

	/* Set by installed_read_files(). */
	GHashTable *files; /* "sha256=..." or "", by path from site-packages */
	char *record;      /* which those point into */
	gint64 bytes;
} Installed;

/* An array that owns each Installed, in order of name. */
GPtrArray *installed_list(const char *site_packages);

/* NULL if there is none. */
Installed *installed_find(const GPtrArray *list, const char *name);

void installed_read_files(Installed *installed);

/* Whether that file of it has the content that was recorded. */
gboolean installed_file_is_intact(const Installed *installed, const char *path);

/*
 * Removes the bytecode beside its sources. Python tells a stale file by size and time alone, and
 * two releases can agree in both.
 */
gboolean installed_forget_bytecode(const Installed *installed, GError **error);

/*
 * Whether a path from site-packages is in a folder such as `tests`, which wheels ship by mistake.
 */
gboolean installed_is_stray(const char *path);
