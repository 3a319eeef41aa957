/* The far end of an executor: one job file in, one result file out, and no database. */
#pragma once

#include "base/context.h"

/* Carries the submitter's --index-url, which may hold a password, and so is in no file. */
#define WORKER_INDEX_VARIABLE "LASTGOOD_WORKER_INDEX_URL"

/*
 * Succeeds once the result is written, whatever it says. A worker that is told to stop writes
 * none. A NULL `index_url` leaves the pip and uv settings in force.
 */
gboolean worker_run(const Context *context, const char *index_url, const char *job_path,
		    const char *result_path, GError **error);
