/* What every long operation needs from its caller: a cache, a listener, and a way to be stopped. */
#pragma once

#include <glib.h>

typedef enum {
	PROGRESS_ACTIVITY, /* what is going on now; the next message replaces it */
	PROGRESS_RUN,   /* likewise, but it is the user's own run, which is expected to take time */
	PROGRESS_EVENT, /* something finished, or was decided for the user */
	PROGRESS_WARNING,
} ProgressLevel;

/* Called from any thread. */
typedef void (*ProgressFunc)(ProgressLevel level, const char *message, void *data);

/* Read-only once made, so threads share it. */
typedef struct {
	const char *cache_dir; /* absolute; holds only what can be rebuilt */
	int cancel_fd;         /* readable once the user wants to stop, and never read; or -1 */
	ProgressFunc progress; /* may be NULL */
	void *progress_data;
	gboolean spares_cache; /* nothing is removed from the cache for the sake of its limit */
} Context;

void context_report(const Context *context, ProgressLevel level, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Fails with LASTGOOD_ERROR_CANCELLED once the user wants to stop. */
gboolean context_check(const Context *context, GError **error);

/* Waits, but fails as context_check() does as soon as the user wants to stop. */
gboolean context_sleep(const Context *context, int milliseconds, GError **error);

/*
 * A `cancel_fd` for a part of the work, which is also stopped while `fd` is readable. The caller
 * closes it. Gives -1 on failure.
 */
int context_watch_also(const Context *context, int fd);
