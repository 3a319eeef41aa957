/* Between a job and the user's files on this machine. */
#pragma once

#include "model/case.h"
#include "model/job.h"
#include "model/target.h"

/* A job for one of the case's scripts, without files or an environment. The caller owns it. */
Job *job_outline(const Case *subject, const Target *target, Script script);

/* Adds the files as they are now. FALSE if a folder was too large to list whole. */
gboolean job_list_files(Job *job, const Case *subject);

/*
 * Fails with INPUT if the job's code was edited or removed. Code that was written after `started`
 * but is the same again gives INFRASTRUCTURE. A change in data is left to the search's controls.
 */
gboolean job_check_unedited(const Job *job, gint64 started, GError **error);

/* The caller owns the result. */
Target *job_load_target(const Job *job, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Fails with INPUT unless this machine has the job's code, with the same content, at its place. */
gboolean job_verify(const Job *job, GError **error);
