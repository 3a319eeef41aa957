/* Looks through the exceptions that only wrap others, for those that a failure began with. */
#pragma once

#include "model/job.h"
#include "run/record.h"

/*
 * Call it while the run's environment is still there, since it reads sources. `signature` is that
 * of the failure's last exception. The result is never empty, and `reason` is set to describe its
 * first Root. The caller owns both.
 */
GPtrArray *roots_find(const Job *job, const Record *record, const Failure *failure,
		      const char *signature, char **reason);

/* "Type: the first line of its message". The caller owns it. */
char *roots_describe(const Exception *exception);
