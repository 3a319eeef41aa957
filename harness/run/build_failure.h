/* For a job that judges its builds: one that fails is the failure of the run. */
#pragma once

#include "model/job.h"
#include "pool/pool.h"

/* Sets `outcome`, which the caller owns, or leaves it NULL if all builds. */
gboolean build_failure_find(Pool *pool, const Job *job, Outcome **outcome, GError **error);
