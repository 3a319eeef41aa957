#include "workflow/bisect/driver.h"

#include "formats/records/target_file.h"
#include "report/text/bisection.h"

guint driver_width(const Workspace *workspace, const BisectOptions *options)
{
	/* Runs that share a machine slow each other down. */
	return options->measure.kind == MEASURE_TIME ? 1 : MAX((guint)workspace->options->jobs, 1);
}

static gboolean record_run(const Driver *driver, const Request *request, const Outcome *outcome,
			   GError **error)
{
	const Trial *trial = driver->answer(driver, request, outcome, error);

	if (!trial)
		return FALSE;

	g_autofree char *line = trial_to_text(trial, driver->noun);
	context_report(driver->workspace->context, PROGRESS_EVENT, "%s", line);
	return TRUE;
}

/* `submission` has a job from now until collect() has its outcome. */
static void submit(const Driver *driver, const Target *target, Request *request,
		   Submission *submission)
{
	const BisectOptions *options = driver->options;
	Workspace *workspace = driver->workspace;
	Job *job = workspace_make_job(workspace, options->subject, target, request->script,
				      request->manifest);

	job->by_test = driver->by_test && !options->junit_file;
	if (request->script == SCRIPT_FAILING) {
		job->compared = g_strdupv(options->compared);
		job->junit_file = g_strdup(options->junit_file);
	}
	job->tests = g_strdupv(request->tests);
	job->judges_builds = request->judges_builds;
	job->rebuilt = g_strdupv(request->rebuilt);
	g_clear_pointer(&job->place.label, g_free);
	driver->finish_job(driver, request, job);
	submission->job = job;
	submission->tag = request;
	context_report(workspace->context, PROGRESS_RUN, "Running %s", request->label);
	workspace->executor->submit(workspace->executor, submission);
}

static void collect(const Driver *driver, GError **error)
{
	Executor *executor = driver->workspace->executor;
	Submission *ended;
	g_autoptr(Outcome) outcome = executor->wait(executor, &ended, error);

	if (driver->ahead)
		lookahead_release(driver->ahead);
	job_free((Job *)g_steal_pointer(&ended->job));
	if (outcome)
		record_run(driver, ended->tag, outcome, error);
}

static const Submission *first_under_way(const Submission *runs)
{
	while (!runs->job)
		runs++;
	return runs;
}

gboolean driver_run(const Driver *driver, const GPtrArray *requests, GError **error)
{
	g_autoptr(Target) target = target_load(driver->options->subject->target, error);
	if (!target)
		return FALSE;

	g_autofree Submission *runs = g_new0(Submission, requests->len);
	guint width = driver_width(driver->workspace, driver->options);
	g_autoptr(GError) first_error = NULL;
	guint submitted = 0;

	for (guint ended = 0; ended < submitted || (submitted < requests->len && !first_error);
	     ended++) {
		if (driver->ahead)
			lookahead_end(driver->ahead, requests);
		for (; submitted < MIN(requests->len, ended + width) && !first_error; submitted++)
			submit(driver, target, requests->pdata[submitted], &runs[submitted]);
		/* With several runs under way, too many things could come next to build them. */
		if (driver->ahead && submitted == ended + 1 && !first_error)
			lookahead_begin(driver->ahead, first_under_way(runs));
		collect(driver, first_error ? NULL : &first_error);
	}
	if (!first_error)
		return TRUE;
	return error_pass_on(error, &first_error);
}
