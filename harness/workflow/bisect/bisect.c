#include "workflow/bisect/bisect.h"

#include "base/error.h"
#include "workflow/bisect/checkout.h"
#include "workflow/bisect/driver.h"
#include "workflow/bisect/missing.h"
#include "workflow/bisect/old_code.h"
#include "workflow/bisect/shared_files.h"
#include "workflow/case/extras.h"

static void announce(const Attempt *attempt)
{
	const Ends *ends = attempt->ends;
	const Context *context = ends->workspace->context;

	if (ends->narrowed)
		context_report(
			context, PROGRESS_EVENT,
			"Installing only what the case requires; --whole installs everything");
	old_code_announce(ends);
	checkout_announce(ends);
	if (ends->options->dry_run)
		return;
	attempt_warn(attempt);
	context_report(context, PROGRESS_EVENT, "Bisecting %s on the target %s",
		       ends->options->subject->name, attempt->target);
	if (attempt->recalled > 0)
		context_report(context, PROGRESS_EVENT, "Resuming after %u run%s",
			       attempt->recalled, attempt->recalled == 1 ? "" : "s");
}

static gboolean an_end_lacks_a_package(const Search *search)
{
	const GPtrArray *trials = search_trials(search);

	for (guint i = 0; i < trials->len; i++) {
		const Trial *trial = trials->pdata[i];

		if (trial->purpose == PURPOSE_ENDS && outcome_lacks_package(trial->outcome))
			return TRUE;
	}
	return FALSE;
}

static void finish_job(const Driver *driver, const Request *request, Job *job)
{
	const Attempt *attempt = driver->data;

	job->place.label = g_strdup_printf("bisection-%" G_GINT64_FORMAT "-trial-%u%s",
					   attempt->journal.id, request->environment,
					   request->script == SCRIPT_TWIN ? "-twin" : "");
	job->lists_opened = request->purpose == PURPOSE_ENDS && request->repeat == 0 &&
			    driver->options->measure.kind != MEASURE_TIME;
}

static const Trial *answer(const Driver *driver, const Request *request, const Outcome *outcome,
			   GError **error)
{
	return attempt_answer(driver->data, request, outcome, error);
}

/* A narrowed environment that lacks something is abandoned, with `complete` unset. */
static gboolean drive(Attempt *attempt, gboolean *complete, GError **error)
{
	gint64 deadline = attempt->ends->options->deadline;
	g_autoptr(Lookahead) ahead = lookahead_new(attempt);
	const Driver driver = {
		.workspace = attempt->ends->workspace,
		.options = attempt->ends->options,
		.by_test = attempt->by_test,
		.noun = "trial",
		.ahead = ahead,
		.finish_job = finish_job,
		.answer = answer,
		.data = attempt,
	};

	for (gboolean first = TRUE;; first = FALSE) {
		g_autoptr(GPtrArray) requests = attempt_advance(attempt, error);

		if (!requests)
			return FALSE;
		if (first)
			announce(attempt);
		*complete = requests->len == 0;
		if (*complete ||
		    (attempt->ends->narrowed && an_end_lacks_a_package(attempt->search)))
			return TRUE;
		if (deadline && g_get_monotonic_time() >= deadline) {
			search_stop(attempt->search);
			continue;
		}
		if (!driver_run(&driver, requests, error) ||
		    !lookahead_hand_over(ahead, &attempt->journal, error))
			return FALSE;
	}
}

/*
 * A program that is missing in one environment is a result. Missing in all, it is a typing mistake.
 */
static gboolean check_program(const Bisection *result, GError **error)
{
	const Outcome *outcome = NULL;

	for (guint i = 0; i < result->trials->len; i++) {
		outcome = ((const Trial *)result->trials->pdata[i])->outcome;
		if (!outcome->no_program)
			return TRUE;
	}
	if (outcome)
		error_refuse(error, "%s; check the command, or add its package to both ends",
			     outcome->reason);
	return outcome == NULL;
}

/* Code that only checks whether a file exists never fails on it, so the user must be told. */
static void note_unsent(const Remote *remote, Bisection *result)
{
	g_autofree char *names = remote ? remote_name_unsent(remote) : NULL;

	if (names)
		g_ptr_array_add(result->notes,
				g_strdup_printf("The other machine was not sent %s. If the case "
						"depends on that, bisect again with --send PATH.",
						names));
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
	if (!checkout_advise(ends, found))
		missing_advise(ends, found);
	note_unsent(ends->workspace->options->remote, found);
	if (!check_program(found, error) || !shared_files_explain(ends, found, error) ||
	    !old_code_explain(ends, attempt->by_test, found, error) ||
	    !attempt_store(attempt, found, error))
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
