/* Bisections, each with a journal of answers from which it can be played again. */
#pragma once

#include "formats/records/bisect_request.h"
#include "store/store.h"

typedef struct {
	gint64 id;
	char *key;     /* identifies the question, so that the same command finds it again */
	char *indexes; /* that its answers came from; NULL if the store did not yet keep them */
	BisectRequest *request;
	gint64 started; /* Unix time */
	char *result;   /* JSON, as `bisect --format json` prints it; NULL until it has a verdict */
} StoredBisection;

/* Returns its id, or 0 on error. */
gint64 store_begin_bisection(Store *store, const char *key, const char *indexes,
			     const BisectRequest *request, GError **error);
/* A resume may change some options, and it tells the indexes of a bisection that had none. */
gboolean store_resume_bisection(Store *store, gint64 id, const char *indexes,
				const BisectRequest *request, GError **error);
gboolean store_finish_bisection(Store *store, gint64 id, const char *result, GError **error);

/* StoredBisection, newest first. A NULL key lists them all. */
GPtrArray *store_list_bisections(Store *store, const char *key, GError **error);

/* What a bisection was asked. That there is no such bisection is an INPUT error. */
BisectRequest *store_load_request(Store *store, gint64 id,
				  GError **error) G_GNUC_WARN_UNUSED_RESULT;
