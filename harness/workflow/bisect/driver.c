#include "workflow/bisect/driver.h"

#include "report/text/bisection.h"
#include "workflow/bisect/ahead.h"

struct Driver {
	Attempt *attempt;
	Lookahead *ahead;
};

Driver *driver_new(Attempt *attempt)
{
	Driver *driver = g_new(Driver, 1);

	*driver = (Driver){ .attempt = attempt, .ahead = lookahead_new(attempt) };
	return driver;
}

void driver_free(Driver *driver)
{
	lookahead_free(driver->ahead);
	g_free(driver);
}

static gboolean record_run(Driver *driver, const Request *request, const Outcome *outcome,
			   GError **error)
{
	const Trial *trial = attempt_answer(driver->attempt, request, outcome, error);

	if (!trial)
		return FALSE;

	guint runs_left = search_runs_left(driver->attempt->search);
	g_autofree char *line = trial_to_text(trial, runs_left > 0 ? runs_left - 1 : 0);
	context_report(driver->attempt->ends->workspace->context, PROGRESS_EVENT, "%s", line);
	return TRUE;
}

/* A job, and what the driver must remember of it. */
typedef struct {
	Job job; /* first, so that the executor's pointer leads back here */
	gint launched;
	gboolean is_out;
} Run;

static void submit(const Driver *driver, const Request *request, Run *run)
{
	const Ends *ends = driver->attempt->ends;
	Workspace *workspace = ends->workspace;

	run->is_out = TRUE;
	run->job = (Job){
		.manifest = request->manifest,
		.subject = ends->options->subject,
		.script = request->script,
		.timeout = workspace->options->timeout,
		.without_isolation = workspace->options->without_isolation,
		.launched = &run->launched,
		.tag = (void *)request,
	};
	context_report(workspace->context, PROGRESS_ACTIVITY, "Running %s", request->label);
	workspace->executor->submit(workspace->executor, &run->job);
}

static void collect(Driver *driver, GError **error)
{
	Executor *executor = driver->attempt->ends->workspace->executor;
	const Job *job;
	g_autoptr(Outcome) outcome = executor->wait(executor, &job, error);

	((Run *)job)->is_out = FALSE;
	lookahead_release(driver->ahead);
	if (outcome)
		record_run(driver, job->tag, outcome, error);
}

static const Job *first_out(const Run *runs)
{
	while (!runs->is_out)
		runs++;
	return &runs->job;
}

gboolean driver_run(Driver *driver, const GPtrArray *requests, GError **error)
{
	const Ends *ends = driver->attempt->ends;
	g_autofree Run *runs = g_new0(Run, requests->len);
	guint width = ends->options->slower > 0 ? 1 : MAX((guint)ends->workspace->options->jobs, 1);
	g_autoptr(GError) first_error = NULL;
	guint submitted = 0;

	for (guint ended = 0; ended < submitted || (submitted < requests->len && !first_error);
	     ended++) {
		lookahead_end(driver->ahead, requests);
		for (; submitted < MIN(requests->len, ended + width) && !first_error; submitted++)
			submit(driver, requests->pdata[submitted], &runs[submitted]);
		/* Beside several runs there are too many futures, and no job to spare. */
		if (submitted == ended + 1 && !first_error)
			lookahead_begin(driver->ahead, first_out(runs));
		collect(driver, first_error ? NULL : &first_error);
	}
	if (!first_error)
		return TRUE;
	g_propagate_error(error, g_steal_pointer(&first_error));
	return FALSE;
}
