/*
 * A job and its result as versioned JSON, for a machine that shares our files. Scripts stay where
 * they are, beside whatever they read, and travel as a path and a hash.
 */
#pragma once

#include "executors/executor.h"

/* A job that was read, with all that it points to. */
typedef struct {
	Job job;
	Manifest *manifest;
	Case *subject;
	char *live_python;
	char *script_hashes[2]; /* by Script */
	char *target_hash;
} JobFile;

gboolean job_file_write(const char *path, const Job *job, GError **error);

/* Errors are INPUT, and name the file. The caller owns the result. */
JobFile *job_file_read(const char *path, GError **error) G_GNUC_WARN_UNUSED_RESULT;
void job_file_free(JobFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JobFile, job_file_free)

/* Fails with INPUT unless this machine sees the files that the job's writer saw. */
gboolean job_file_verify(const JobFile *file, GError **error);

/* Holds an outcome or a failure, never both. */
typedef struct {
	Outcome *outcome;
	GError *failure;
} JobResult;

void job_result_clear(JobResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JobResult, job_result_clear)

/* The file appears whole or not at all. */
gboolean job_result_write(const char *path, const JobResult *result, GError **error);
gboolean job_result_read(const char *path, JobResult *result, GError **error);
