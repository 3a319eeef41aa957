/*
 * libcurl, libgit2 and libarchive bring forty more libraries, which take longer to load than a
 * snapshot takes, and slow each fork(). So they are not linked, but loaded by the first command
 * that needs them. Their headers in deferred/ name each function that we call.
 */
#pragma once

#include <glib.h>

typedef enum {
	LIBRARY_ARCHIVE,
	LIBRARY_CURL,
	LIBRARY_GIT,
	LIBRARY_COUNT,
} Library;

/* Call it before any function of that library, from any thread. Fails with INFRASTRUCTURE. */
gboolean deferred_load(Library library, GError **error);

void *deferred_function(const char *name);

#define DEFERRED(function) ((__typeof__(&(function)))deferred_function(#function))
