/* Bisections, each with a journal of answers from which it can be played again. */
#pragma once

#include "store/store.h"

typedef struct {
	gint64 id;
	char *key;       /* identifies the question, so that the same command finds it again */
	char *arguments; /* JSON array: the command line that repeats it */
	gboolean manual; /* the user runs the trials */
	gint64 started;  /* Unix time */
	char *result; /* JSON, as `bisect --format json` prints it; NULL until it has a verdict */
} StoredBisection;

void stored_bisection_free(StoredBisection *bisection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoredBisection, stored_bisection_free)

/* Returns its id, or 0 on error. */
gint64 store_begin_bisection(Store *store, const char *key, const char *arguments, gboolean manual,
			     GError **error);
/* For a resume that changed some of them. */
gboolean store_set_arguments(Store *store, gint64 id, const char *arguments, GError **error);
gboolean store_finish_bisection(Store *store, gint64 id, const char *result, GError **error);

/* StoredBisection, newest first. A NULL key lists them all. */
GPtrArray *store_list_bisections(Store *store, const char *key, GError **error);
