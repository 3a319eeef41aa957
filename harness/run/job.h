/* Runs one job on this machine, whichever executor brought it here. */
#pragma once

#include "model/job.h"
#include "pool/pool.h"

/* What cannot be rebuilt of this machine. */
typedef struct {
	Manifest *layers;
	char *hash;
} Host;

Host *job_measure_host(void) G_GNUC_WARN_UNUSED_RESULT;
void host_free(Host *host);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Host, host_free)

/*
 * Blocks until the job has ended; any thread may call it. Infrastructure errors are retried.
 * `pool` may be NULL for a live environment. `launched`, which may be NULL, is set
 * atomically to 1 once the environment is built and the script starts. The caller owns the result.
 */
Outcome *job_run(const Context *context, Pool *pool, const Host *host, const Job *job,
		 gint *launched, GError **error) G_GNUC_WARN_UNUSED_RESULT;
