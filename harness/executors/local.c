#include "executors/executor.h"
#include "run/job.h"

typedef struct {
	Executor interface;
	const Context *context;
	Pool *pool;
	Host *host; /* measured when the first job comes */
	guint width;
	/* Not a GThreadPool, whose threads would still be ending while OpenSSL shuts down. */
	GPtrArray *workers;
	GAsyncQueue
		*waiting; /* Submission; or the executor itself, which tells one worker to end */
	GAsyncQueue *finished; /* Finished */
	guint outstanding;     /* submitted, and not yet given to the submitter */
} LocalExecutor;

typedef struct {
	Submission *submission;
	Outcome *outcome; /* NULL if there is an error */
	GError *error;
} Finished;

static void finished_free(void *data)
{
	Finished *finished = data;

	outcome_unref(finished->outcome);
	g_clear_error(&finished->error);
	g_free(finished);
}

static void *work(void *data)
{
	LocalExecutor *local = data;

	for (void *next; (next = g_async_queue_pop(local->waiting)) != local;) {
		Submission *submission = next;
		Finished *finished = g_new0(Finished, 1);

		finished->submission = submission;
		finished->outcome =
			job_run(local->context, local->pool, local->host, submission->job,
				&submission->launched, &finished->error);
		g_async_queue_push(local->finished, finished);
	}
	return NULL;
}

static void local_submit(Executor *executor, Submission *submission)
{
	LocalExecutor *local = (LocalExecutor *)executor;

	if (!local->host)
		local->host = job_measure_host();
	local->outstanding++;
	g_async_queue_push(local->waiting, submission);
	if (local->workers->len < MIN(local->outstanding, local->width))
		g_ptr_array_add(local->workers, g_thread_new("worker", work, local));
}

static Outcome *local_wait(Executor *executor, Submission **ended, GError **error)
{
	LocalExecutor *local = (LocalExecutor *)executor;

	g_assert(local->outstanding > 0);
	local->outstanding--;

	g_autofree Finished *finished = g_async_queue_pop(local->finished);

	*ended = finished->submission;
	if (finished->error)
		g_propagate_error(error, finished->error);
	return finished->outcome;
}

static void local_free(Executor *executor)
{
	LocalExecutor *local = (LocalExecutor *)executor;

	for (guint i = 0; i < local->workers->len; i++)
		g_async_queue_push_front(local->waiting, local);
	for (guint i = 0; i < local->workers->len; i++)
		g_thread_join(local->workers->pdata[i]);
	g_ptr_array_unref(local->workers);
	g_async_queue_unref(local->waiting);
	g_async_queue_unref(local->finished);
	host_free(local->host);
	g_free(local);
}

Executor *local_executor_new(const ExecutorSetup *setup)
{
	LocalExecutor *local = g_new0(LocalExecutor, 1);

	local->interface = (Executor){ local_submit, local_wait, local_free };
	local->context = setup->context;
	local->pool = setup->pool;
	local->finished = g_async_queue_new_full(finished_free);
	local->width = MAX(setup->width, 1);
	local->workers = g_ptr_array_new();
	local->waiting = g_async_queue_new();
	return &local->interface;
}
