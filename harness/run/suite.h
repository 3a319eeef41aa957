/* Gets a result for every test of a job, although some of them end the runner's process. */
#pragma once

#include "run/launch.h"

/* As launch_job(), for any job. */
Outcome *suite_launch(const Context *context, const Job *job, const Target *target,
		      const Lease *lease, GError **error) G_GNUC_WARN_UNUSED_RESULT;
