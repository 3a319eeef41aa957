/* Starts a job's script or command in an environment that is ready, and judges it. */
#pragma once

#include "model/job.h"
#include "model/target.h"
#include "pool/pool.h"

/* `lease` is NULL for a live environment. The caller owns the result. */
Outcome *launch_job(const Context *context, const Job *job, const Target *target,
		    const Lease *lease, GError **error) G_GNUC_WARN_UNUSED_RESULT;
