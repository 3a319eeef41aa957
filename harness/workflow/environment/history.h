/* The commits that lie between two ENV arguments. */
#pragma once

#include <glib.h>

typedef struct {
	char *argument; /* "COMMIT:PATH", for environment_load() */
	char *commit;   /* the full id */
	char *summary;
} Revision;

/*
 * If both arguments are REV:PATH of one path, and `from` is an ancestor of `to`: each Revision
 * after `from` that changed the file, along first parents, oldest first. The last has the
 * content of `to`. Otherwise the array is empty. The caller owns it.
 */
GPtrArray *environment_history(const char *from, const char *to, GError **error);
