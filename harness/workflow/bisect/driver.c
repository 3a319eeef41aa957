#include "workflow/bisect/driver.h"

#include "formats/records/target_file.h"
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

	g_autofree char *line = trial_to_text(trial);
	context_report(driver->attempt->ends->workspace->context, PROGRESS_EVENT, "%s", line);
	return TRUE;
}

/* `submission` has a job from now until collect() has its outcome. */
static void submit(const Driver *driver, const Target *target, Request *request,
		   Submission *submission)
{
	const Ends *ends = driver->attempt->ends;
	Workspace *workspace = ends->workspace;
	Job *job = workspace_make_job(workspace, ends->options->subject, target, request->script,
				      request->manifest);

	g_free(job->place.label);
	job->place.label = g_strdup_printf("bisection-%" G_GINT64_FORMAT "-trial-%u%s",
					   driver->attempt->journal.id, request->environment,
					   request->script == SCRIPT_TWIN ? "-twin" : "");
	job->by_test = driver->attempt->by_test && !ends->options->junit_file;
	if (request->script == SCRIPT_FAILING) {
		job->compared = g_strdupv(ends->options->compared);
		job->junit_file = g_strdup(ends->options->junit_file);
	}
	job->lists_opened = request->purpose == PURPOSE_ENDS && request->repeat == 0 &&
			    ends->options->measure.kind != MEASURE_TIME;
	job->tests = g_strdupv(request->tests);
	submission->job = job;
	submission->tag = request;
	context_report(workspace->context, PROGRESS_ACTIVITY, "Running %s", request->label);
	workspace->executor->submit(workspace->executor, submission);
}

static void collect(Driver *driver, GError **error)
{
	Executor *executor = driver->attempt->ends->workspace->executor;
	Submission *ended;
	g_autoptr(Outcome) outcome = executor->wait(executor, &ended, error);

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

gboolean driver_run(Driver *driver, const GPtrArray *requests, GError **error)
{
	const Ends *ends = driver->attempt->ends;
	g_autoptr(Target) target = target_load(ends->options->subject->target, error);
	if (!target)
		return FALSE;

	g_autofree Submission *runs = g_new0(Submission, requests->len);
	guint width = ends->options->measure.kind == MEASURE_TIME
			      ? 1
			      : MAX((guint)ends->workspace->options->jobs, 1);
	g_autoptr(GError) first_error = NULL;
	guint submitted = 0;

	for (guint ended = 0; ended < submitted || (submitted < requests->len && !first_error);
	     ended++) {
		lookahead_end(driver->ahead, requests);
		for (; submitted < MIN(requests->len, ended + width) && !first_error; submitted++)
			submit(driver, target, requests->pdata[submitted], &runs[submitted]);
		/* With several runs under way, too many things could come next to build them. */
		if (submitted == ended + 1 && !first_error)
			lookahead_begin(driver->ahead, first_under_way(runs));
		collect(driver, first_error ? NULL : &first_error);
	}
	if (!first_error)
		return TRUE;
	g_propagate_error(error, g_steal_pointer(&first_error));
	return FALSE;
}
