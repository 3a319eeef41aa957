/* A bisection whose runs the user makes. Each command plays the journal again, and goes one on. */
#include "workflow/bisect/bisect.h"

#include "base/error.h"
#include "workflow/bisect/attempt.h"
#include "workflow/bisect/shared_files.h"

void manual_step_free(ManualStep *step)
{
	if (!step)
		return;
	g_free(step->label);
	manifest_unref(step->manifest);
	g_ptr_array_unref(step->changes);
	g_free(step);
}

static gboolean report_run(Attempt *attempt, const Request *request, Status status,
			   gboolean was_run, GError **error)
{
	g_autoptr(Outcome) outcome = outcome_new(status);

	outcome->started = was_run;
	if (status == STATUS_FAIL)
		outcome->signature = g_strdup("reported as bad");
	else if (status == STATUS_UNTESTABLE)
		outcome->reason = g_strdup("skipped");
	return attempt_answer(attempt, request, outcome, error) != NULL;
}

/* The user has already seen how each end behaves, so we do not ask for its first run. */
static gboolean is_vouched_for(const Ends *ends, const Request *request, Status *status)
{
	if (request->repeat > 0)
		return FALSE;
	*status = same_environment(request->manifest, ends->bad) ? STATUS_FAIL : STATUS_PASS;
	return *status == STATUS_FAIL ||
	       (ends->given_good && same_environment(request->manifest, ends->good));
}

/* Sets `next` to the run that the user is to make, or to NULL at the end. */
static gboolean advance(Attempt *attempt, const Request **next, GError **error)
{
	for (;;) {
		g_autoptr(GPtrArray) requests = attempt_advance(attempt, error);
		Status status;

		if (!requests)
			return FALSE;
		*next = requests->len > 0 ? requests->pdata[0] : NULL;
		if (!*next || !is_vouched_for(attempt->ends, *next, &status))
			return TRUE;
		if (!report_run(attempt, *next, status, FALSE, error))
			return FALSE;
	}
}

static void add_touched(Manifest *touched, const Manifest *bad, const Manifest *trial)
{
	g_autoptr(GPtrArray) changes = manifest_diff(bad, trial);

	for (guint i = 0; i < changes->len; i++)
		manifest_put(touched, package_ref(change_subject(changes->pdata[i])));
}

/* Names all that any trial has changed, since a notebook may or may not have been reset since. */
static ManualStep *step_for(const Attempt *attempt, const Request *request)
{
	const Manifest *bad = attempt->ends->bad;
	g_autoptr(GPtrArray) asked = search_list_runs(attempt->search);
	g_autoptr(Manifest) touched = manifest_new();
	ManualStep *step = g_new0(ManualStep, 1);
	Status status;

	for (guint i = 0; i < asked->len; i++) {
		const Request *earlier = asked->pdata[i];

		if (!is_vouched_for(attempt->ends, earlier, &status))
			add_touched(touched, bad, earlier->manifest);
	}

	step->number = request->environment;
	step->label = g_strdup(request->label);
	step->runs_left = search_runs_left(attempt->search);
	step->manifest = manifest_ref(request->manifest);
	step->changes = g_ptr_array_new_with_free_func((GDestroyNotify)change_free);
	for (guint i = 0; i < touched->packages->len; i++) {
		const Package *package = touched->packages->pdata[i];
		const Package *wanted =
			manifest_find(request->manifest, package->kind, package->name);

		g_ptr_array_add(step->changes, change_new(package, wanted));
	}
	return step;
}

gboolean bisect_by_hand(Workspace *workspace, const BisectOptions *options, const Status *report,
			ManualStep **step, Bisection **result, GError **error)
{
	g_autoptr(Ends) ends = ends_load(workspace, options, error);
	g_autoptr(Attempt) attempt =
		ends ? attempt_begin(ends, (AttemptMode){ .manual = TRUE }, error) : NULL;
	const Request *next;

	if (!attempt || !advance(attempt, &next, error))
		return FALSE;
	if (!options->resume)
		attempt_warn(attempt);
	if (report && !next)
		return error_refuse(error,
				    "this bisection has ended; `lastgood bisect status` shows what "
				    "it found");
	if (report && !report_run(attempt, next, *report, TRUE, error))
		return FALSE;
	if (report && !advance(attempt, &next, error)) {
		g_prefix_error(
			error,
			"your answer is recorded (continue with `lastgood bisect status`), but ");
		return FALSE;
	}

	if (next) {
		*step = step_for(attempt, next);
		return TRUE;
	}
	*result = attempt_result(attempt);
	return shared_files_explain(ends, *result, error) && attempt_store(attempt, *result, error);
}
