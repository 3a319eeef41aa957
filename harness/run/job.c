#include "run/job.h"

#include "base/error.h"
#include "base/lock.h"
#include "capture/capture.h"
#include "pool/laid.h"
#include "run/build_failure.h"
#include "run/job_inputs.h"
#include "run/suite.h"

#include <unistd.h>

#define ATTEMPTS 3
#define RETRY_PAUSE_MS 200

Host *job_measure_host(void)
{
	Host *host = g_new(Host, 1);
	g_auto(GStrv) envp = g_get_environ();

	host->layers = manifest_new();
	capture_host(host->layers, "/", (const char *const *)envp);
	host->hash = manifest_host_hash(host->layers);
	return host;
}

void host_free(Host *host)
{
	if (!host)
		return;
	manifest_unref(host->layers);
	g_free(host->hash);
	g_free(host);
}

/* Targets that name one accelerator take turns on it. Gives a descriptor to close, or -1. */
static int lock_target(const Context *context, const Target *target, GError **error)
{
	const char *resource = target->accelerator ? target->accelerator : target->name;
	g_autofree char *name = g_strdelimit(g_strdup_printf("target-%s.lock", resource), "/", '-');
	g_autofree char *path = g_build_filename(context->cache_dir, name, NULL);
	int lock = lock_try(path, NULL);

	if (lock >= 0)
		return lock;
	context_report(context, PROGRESS_ACTIVITY, "waiting for the target to be free");
	return lock_wait(context, path, error);
}

static Outcome *launch_unedited(const Context *context, const Job *job, const Target *target,
				const Lease *lease, GError **error)
{
	gint64 started = g_get_real_time() * 1000;

	if (!job_check_unedited(job, G_MAXINT64, error))
		return NULL;

	context_report(context, PROGRESS_RUN, "running %s", job->name);

	g_autoptr(Outcome) outcome = suite_launch(context, job, target, lease, error);

	/* Without a view, it may be the run that wrote some code again. */
	if (!outcome ||
	    !job_check_unedited(job, outcome->shared_files ? G_MAXINT64 : started, error))
		return NULL;
	return g_steal_pointer(&outcome);
}

static Outcome *launch_in_turn(const Context *context, const Job *job, const Target *target,
			       const Lease *lease, GError **error)
{
	if (!target->exclusive)
		return launch_unedited(context, job, target, lease, error);

	int lock = lock_target(context, target, error);
	if (lock < 0)
		return NULL;

	Outcome *outcome = launch_unedited(context, job, target, lease, error);

	close(lock);
	return outcome;
}

static Outcome *launch_guarded(const Context *context, const Job *job, const Target *target,
			       const Lease *lease, gint *launched, GError **error)
{
	if (!lease_begin_run(lease, error))
		return NULL;

	LaidFiles *laid = job->laid ? laid_files_new(lease, job->laid, error) : NULL;
	if (job->laid && !laid)
		return NULL;
	if (launched)
		g_atomic_int_set(launched, 1);

	/* After an error, the next lease looks into what the run did. */
	g_autoptr(Outcome) outcome = launch_in_turn(context, job, target, lease, error);

	laid_files_remove(laid);
	if (outcome && laid)
		outcome->cold = TRUE;
	return outcome && lease_end_run(context, lease, error) ? g_steal_pointer(&outcome) : NULL;
}

static Outcome *run_once(const Context *context, Pool *pool, const Job *job, const Target *target,
			 gint *launched, GError **error)
{
	if (job->place.live_python)
		return launch_in_turn(context, job, target, NULL, error);

	g_autoptr(GError) cause = NULL;
	Outcome *unbuilt = NULL;

	if (job->judges_builds && build_failure_find(pool, job, &unbuilt, &cause) && unbuilt)
		return unbuilt;

	g_autoptr(Lease) lease = cause ? NULL : pool_lease(pool, job->manifest, &cause);
	if (lease)
		return launch_guarded(context, job, target, lease, launched, error);
	if (g_error_matches(cause, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE))
		return outcome_new_untestable(cause->message);
	g_propagate_error(error, g_steal_pointer(&cause));
	return NULL;
}

static Outcome *run_with_retries(const Context *context, Pool *pool, const Job *job,
				 const Target *target, gint *launched, GError **error)
{
	for (int tried = 1;; tried++) {
		g_autoptr(GError) cause = NULL;
		Outcome *outcome = run_once(context, pool, job, target, launched, &cause);

		if (!cause)
			return outcome;
		if (tried == ATTEMPTS ||
		    !g_error_matches(cause, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE)) {
			g_propagate_error(error, g_steal_pointer(&cause));
			return NULL;
		}
		context_report(context, PROGRESS_ACTIVITY, "trying again: %s", cause->message);
		if (!context_sleep(context, tried * RETRY_PAUSE_MS, error))
			return NULL;
	}
}

/* Why the job cannot run here, which is worth knowing before anything is built; or NULL. */
static char *find_obstacle(const Job *job, const Target *target, const Manifest *host)
{
	if (target->accelerator && !manifest_find(host, KIND_ACCELERATOR, target->accelerator))
		return g_strdup_printf("the target %s needs a %s, and this machine has none",
				       target->name, target->accelerator);
	if (job->command && (target->prelude || target->check))
		return g_strdup_printf("the target %s runs scripts, not commands", target->name);
	return NULL;
}

Outcome *job_run(const Context *context, Pool *pool, const Host *host, const Job *job,
		 gint *launched, GError **error)
{
	if (!context_check(context, error))
		return NULL;

	g_autoptr(Target) target = job_load_target(job, error);
	if (!target)
		return NULL;

	g_autofree char *obstacle = find_obstacle(job, target, host->layers);
	Outcome *outcome = obstacle ? outcome_new_untestable(obstacle)
				    : run_with_retries(context, pool, job, target, launched, error);

	if (outcome)
		outcome->host_hash = g_strdup(host->hash);
	return outcome;
}
