/* Runs jobs somewhere. One thread submits and waits; the jobs run side by side. */
#pragma once

#include "model/case.h"
#include "model/outcome.h"
#include "pool/provision.h"

/* Plain data, so that it can be sent to another machine. The submitter keeps it alive. */
typedef struct {
	const Manifest *manifest; /* prepared, unless `live_python` is set */
	const char *live_python;  /* run in this environment as it is; NULL builds the manifest */
	const Case *subject;
	Script script;
	double timeout;             /* seconds; 0 takes the case's, else the default */
	gboolean without_isolation; /* the user accepts a target's run on the host's network */
	gint *launched;             /* set atomically to 1 as its script starts here; or NULL */
	void *tag;                  /* the submitter's own */
} Job;

#define JOB_DEFAULT_TIMEOUT 600.0

/* The seconds that its run may take. */
double job_timeout(const Job *job);

typedef struct Executor Executor;

struct Executor {
	void (*submit)(Executor *executor, const Job *job);
	/*
	 * Waits for any submitted job to end, and names it in `job` even on error. An environment
	 * that cannot be built, or a target that cannot run here, is an untestable outcome.
	 * Infrastructure errors were already retried.
	 */
	Outcome *(*wait)(Executor *executor, const Job **job, GError **error);
	/* Drops the jobs that have not started, and waits for the others or cancels them. */
	void (*free)(Executor *executor);
};

/* Runs up to `width` jobs at once on this machine. */
Executor *local_executor_new(const Context *context, Provisioner *provisioner, guint width);

/* Its strings are borrowed for the executor's life. */
typedef struct {
	const char *folder;                /* for job files */
	const char *const *sbatch_options; /* may be NULL */
	const char *index_url;             /* may be NULL */
	guint width;                       /* jobs in Slurm's queue at once */
} SlurmOptions;

/* Runs each job as a batch job, on nodes that share the current folder and this program. */
Executor *slurm_executor_new(const Context *context, const SlurmOptions *options);

void executor_free(Executor *executor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Executor, executor_free)
