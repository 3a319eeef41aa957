/* Between a job and the user's files on this machine. */
#pragma once

#include "model/case.h"
#include "model/job.h"
#include "model/target.h"

/*
 * A job for one of the case's scripts, or for its command, with the files as they are now. `target`
 * is the case's. It has no environment yet. The caller owns it.
 */
Job *job_from_case(const Case *subject, const Target *target, Script script);

/* The caller owns the result. */
Target *job_load_target(const Job *job, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Fails with INPUT unless this machine has the job's files, with the same content, at its place. */
gboolean job_verify(const Job *job, GError **error);
