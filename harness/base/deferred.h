/*
 * libcurl, libgit2 and libarchive bring forty more libraries, which every command and every keeper
 * would have to load. So they are not linked, but loaded by the first command that needs them.
 * Their headers in deferred/ name each function that we call.
 */
#pragma once

#include <glib.h>

typedef enum {
	LIBRARY_ARCHIVE,
	LIBRARY_CURL,
	LIBRARY_GIT,
	LIBRARY_COUNT,
} Library;

/* The names in each header, ended by NULL. The build writes these, with .scripts/deferred.sh. */
extern const char *const deferred_archive_functions[];
extern const char *const deferred_curl_functions[];
extern const char *const deferred_git2_functions[];

/*
 * Call it before any function of that library, from any thread. Fails with INFRASTRUCTURE if the
 * library is missing, or lacks one of the functions that we call.
 */
gboolean deferred_load(Library library, GError **error);

void *deferred_function(const char *name);

#define DEFERRED(function) ((__typeof__(&(function)))deferred_function(#function))
