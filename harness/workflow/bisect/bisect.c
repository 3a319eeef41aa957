#include "workflow/bisect/bisect.h"

#include "base/error.h"
#include "model/signature.h"
#include "report/text/bisection.h"
#include "workflow/bisect/ahead.h"
#include "workflow/case/extras.h"

/* An attempt whose runs go through the workspace's executor. */
typedef struct {
	Attempt *attempt;
	Lookahead *ahead;
	gboolean lacks_a_package; /* the bad end failed for want of one */
} Driver;

static gboolean record_run(Driver *driver, const Request *request, const Outcome *outcome,
			   GError **error)
{
	const Trial *trial = attempt_answer(driver->attempt, request, outcome, error);

	if (!trial)
		return FALSE;

	guint runs_left = search_runs_left(driver->attempt->search);
	g_autofree char *line = trial_to_text(trial, runs_left > 0 ? runs_left - 1 : 0);
	context_report(driver->attempt->ends->workspace->context, PROGRESS_EVENT, "%s", line);
	driver->lacks_a_package |= request->purpose == PURPOSE_ENDS &&
				   signature_is_missing_package(outcome->signature);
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

/* Keeps each result as it comes, and after an error still waits for the jobs that are out. */
static gboolean run_batch(Driver *driver, const GPtrArray *requests, GError **error)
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

static void announce(const Attempt *attempt)
{
	const Ends *ends = attempt->ends;
	const Context *context = ends->workspace->context;

	if (ends->narrowed)
		context_report(
			context, PROGRESS_EVENT,
			"Installing only what the case requires; --whole installs everything");
	if (ends->options->dry_run)
		return;
	context_report(context, PROGRESS_EVENT, "Bisecting %s on the target %s",
		       ends->options->subject->name, attempt->target);
	if (attempt->recalled > 0)
		context_report(context, PROGRESS_EVENT, "Resuming after %u run%s",
			       attempt->recalled, attempt->recalled == 1 ? "" : "s");
}

/* A narrowed environment that lacks something is abandoned, with `complete` unset. */
static gboolean drive(Attempt *attempt, gboolean *complete, GError **error)
{
	gint64 deadline = attempt->ends->options->deadline;
	g_autoptr(Lookahead) ahead = lookahead_new(attempt);
	Driver driver = { .attempt = attempt, .ahead = ahead };

	for (gboolean first = TRUE;; first = FALSE) {
		g_autoptr(GPtrArray) requests = attempt_advance(attempt, error);

		if (!requests)
			return FALSE;
		if (first)
			announce(attempt);
		*complete = requests->len == 0;
		if (*complete)
			return TRUE;
		if (deadline && g_get_monotonic_time() >= deadline) {
			search_stop(attempt->search);
			continue;
		}
		if (!run_batch(&driver, requests, error))
			return FALSE;
		if (driver.lacks_a_package && attempt->ends->narrowed)
			return TRUE;
	}
}

/* In just one environment that is a finding. In all of them it is a mistake in the command. */
static gboolean check_program(const Bisection *result, GError **error)
{
	const Outcome *outcome = NULL;

	for (guint i = 0; i < result->trials->len; i++) {
		outcome = ((const Trial *)result->trials->pdata[i])->outcome;
		if (!outcome->no_program)
			return TRUE;
	}
	if (outcome)
		g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
			    "%s; check the command, or add its package to both ends",
			    outcome->reason);
	return outcome == NULL;
}

/* Sets `result` to NULL, and adds to `mode->runs_spent`, if the whole environment is needed. */
static gboolean try_bisecting(Ends *ends, AttemptMode *mode, Bisection **result, GError **error)
{
	g_autoptr(Attempt) attempt = attempt_begin(ends, *mode, error);
	gboolean complete;

	if (!attempt || !drive(attempt, &complete, error))
		return FALSE;

	g_autoptr(Bisection) found = attempt_result(attempt);
	gboolean reproduced = complete && (found->ends_differ || found->verdict == VERDICT_FLAKY);
	if (ends->narrowed && !reproduced && !ends->options->dry_run && !found->cut_short) {
		mode->runs_spent = found->runs;
		return TRUE;
	}
	if (!check_program(found, error) || !attempt_store(attempt, found, error))
		return FALSE;
	*result = g_steal_pointer(&found);
	return TRUE;
}

static Bisection *bisect_ends(Ends *ends, GError **error)
{
	const Case *subject = ends->options->subject;
	gboolean names_all = subject->requirements[0] && !subject->requirements_on_top;
	AttemptMode mode = { .narrow = names_all && !ends->options->whole };
	Bisection *result = NULL;

	if (!try_bisecting(ends, &mode, &result, error) || result)
		return result;

	context_report(ends->workspace->context, PROGRESS_EVENT,
		       "The case's requirements alone do not reproduce it; trying the whole "
		       "environments");
	mode.narrow = FALSE;
	return try_bisecting(ends, &mode, &result, error) ? result : NULL;
}

Bisection *bisect_run(Workspace *workspace, const BisectOptions *options, GError **error)
{
	case_report_notes(workspace->context, options->subject);

	g_autoptr(Ends) ends = ends_load(workspace, options, error);

	return ends ? bisect_ends(ends, error) : NULL;
}

gboolean bisect_take_twin(Case *subject)
{
	if (!subject->scripts[SCRIPT_TWIN])
		return FALSE;
	g_free(subject->scripts[SCRIPT_FAILING]);
	subject->scripts[SCRIPT_FAILING] = g_steal_pointer(&subject->scripts[SCRIPT_TWIN]);
	g_clear_pointer(&subject->pattern, g_free);

	g_autofree char *name = subject->name;
	subject->name = g_strconcat(name, " (twin)", NULL);
	return TRUE;
}

GStrv bisect_latest_arguments(Workspace *workspace, gboolean manual, GError **error)
{
	Store *store = workspace_store(workspace, error);
	g_autoptr(GPtrArray) bisections = store ? store_list_bisections(store, NULL, error) : NULL;

	if (!bisections)
		return NULL;
	for (guint i = 0; i < bisections->len; i++) {
		const StoredBisection *bisection = bisections->pdata[i];

		if (bisection->manual == manual) {
			g_autoptr(json_t) arguments = json_loads(bisection->arguments, 0, NULL);

			return json_to_strv(arguments);
		}
	}
	g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
		    "no bisection %s was started in this folder; start one with `lastgood bisect %s"
		    "--good ENV --bad ENV`",
		    manual ? "by hand" : "that runs by itself", manual ? "start " : "");
	return NULL;
}
