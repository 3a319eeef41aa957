/* What the jobs share: the project's folders and store, and the means to build and run. */
#pragma once

#include "executors/executor.h"
#include "formats/environments/lock_choice.h"
#include "model/case.h"
#include "model/target.h"
#include "pool/pool.h"
#include "resolve/resolver.h"
#include "store/store.h"

/* The options of every command that builds environments. All may be NULL or 0. */
typedef struct {
	IndexOptions index;
	char *python;       /* in place of the one that an environment names */
	GStrv requirements; /* --with: what a date resolves */
	LockChoice lock;
	double timeout;
	int jobs;
	gboolean without_isolation;
	GStrv shared; /* --share, as typed */
	const ExecutorKind *executor;
	GStrv sbatch_options;
	Remote *remote; /* in place of the executor, and of our own pool */
} BuildOptions;

typedef struct {
	const Context *context;
	const BuildOptions *options;
	Tools *tools;
	Pool *pool;
	Installer *installer; /* the pool's, or the other machine's */
	Resolver *resolver;
	Executor *executor;
	GHashTable *secrets;    /* of secret_variables.h */
	Store *store;           /* NULL until workspace_store() */
	gint64 started;         /* in nanoseconds since 1970 */
	GHashTable *first_jobs; /* by case, the Job whose files all its later ones have */
} Workspace;

/* Borrows both arguments, and touches no file yet. */
Workspace *workspace_new(const Context *context, const BuildOptions *options);
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

/*
 * A job that follows the workspace's options, with the case's files as they were for its first job.
 * `target` is the case's, and `manifest` may be NULL. The caller owns it.
 */
Job *workspace_make_job(const Workspace *workspace, const Case *subject, const Target *target,
			Script script, const Manifest *manifest);

/* As resolver_prepare(), for one manifest. The caller owns the result. */
Manifest *workspace_prepare(const Workspace *workspace, const Manifest *manifest,
			    const char *const *needed, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The store in .lastgood/ of the current folder, opened on first use. The workspace owns it. */
Store *workspace_store(Workspace *workspace, GError **error);
