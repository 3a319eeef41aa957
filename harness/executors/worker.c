#include "executors/worker.h"

#include "base/error.h"
#include "executors/job_file.h"
#include "run/job_inputs.h"

#include <signal.h>

#define SIGNAL_GRACE_MS 1000
#define ATTEMPTS 3

/* Whether we were suspended and resumed since the last call. SIGCONT resumes even if blocked. */
static gboolean was_suspended(void)
{
	sigset_t resumed;

	sigemptyset(&resumed);
	sigaddset(&resumed, SIGCONT);
	pthread_sigmask(SIG_BLOCK, &resumed, NULL);
	return sigtimedwait(&resumed, NULL, &(struct timespec){ 0 }) == SIGCONT;
}

/*
 * Clocks run on while a scheduler suspends us, so a failure after that may be a missed deadline.
 * One that comes back every time counts, unless it is our own timeout.
 */
static Outcome *run_despite_suspension(const Context *context, Pool *pool, const Host *host,
				       const Job *job, GError **error)
{
	was_suspended();
	for (int tried = 1; tried <= ATTEMPTS; tried++) {
		g_autoptr(Outcome) outcome = job_run(context, pool, host, job, NULL, error);

		if (!outcome || outcome->status == STATUS_PASS || !was_suspended() ||
		    (tried == ATTEMPTS && outcome->seconds < job->timeout))
			return g_steal_pointer(&outcome);
	}
	error_infrastructure(error,
			     "every attempt was suspended and then timed out; raise --timeout, or "
			     "choose a partition that does not suspend jobs");
	return NULL;
}

/*
 * A scheduler, or a machine that shuts down, signals processes one by one. The case may die before
 * our own signal arrives, so we wait a moment for that signal.
 */
static gboolean check_undisturbed(const Context *context, const Outcome *outcome, GError **error)
{
	int number = outcome_crash_signal(outcome);
	gboolean stopped = number == SIGTERM || number == SIGKILL;

	return context_sleep(context, stopped ? SIGNAL_GRACE_MS : 0, error);
}

Outcome *worker_run_job(const Context *context, Pool *pool, const Host *host, const Job *job,
			GError **error)
{
	g_autoptr(Outcome) outcome = run_despite_suspension(context, pool, host, job, error);

	return outcome && check_undisturbed(context, outcome, error) ? g_steal_pointer(&outcome)
								     : NULL;
}

gboolean worker_run(const Context *context, const IndexOptions *index, const char *job_path,
		    const char *result_path, GError **error)
{
	g_autoptr(Job) job = job_file_read(job_path, error);
	if (!job)
		return FALSE;

	g_autoptr(Tools) tools = tools_new(context, index);
	g_autoptr(Pool) pool = pool_open(tools);
	g_autoptr(Host) host = job_measure_host();
	g_auto(JobResult) result = { 0 };

	if (job_verify(job, &result.failure))
		result.outcome = worker_run_job(context, pool, host, job, &result.failure);
	return context_check(context, error) && job_result_write(result_path, &result, error);
}
