/* Notices when a run used other code than its trial environment's. */
#pragma once

#include "model/job.h"
#include "pool/lease.h"
#include "run/record.h"

/*
 * Why the outcome says nothing of the leased environment, and what to do: a copy elsewhere hid one
 * of its packages, or another Python ran the case. NULL if neither. The caller owns it.
 */
char *intruders_find(const Job *job, const Lease *lease, const Record *record,
		     const Outcome *outcome);
