#include "workflow/nightly/steps.h"

#include "model/same_failure.h"
#include "workflow/matrix/cell.h"
#include "workflow/nightly/suite.h"

static gboolean has_status(const NightlyCell *cell, Script script, Status status)
{
	const Outcome *outcome = cell->planned.outcomes[script];

	return outcome && outcome->status == status;
}

static gboolean is_flaky(const NightlyCell *cell, Script script)
{
	const NightlyScript *runs = &cell->scripts[script];

	return has_status(cell, script, STATUS_FAIL) && (runs->passes > 0 || runs->was_flaky);
}

static gboolean fails(const NightlyCell *cell, Script script)
{
	return has_status(cell, script, STATUS_FAIL) && !is_flaky(cell, script);
}

static gboolean is_known(const NightlyCell *cell, Script script, const Outcome *failure)
{
	const PlannedCell *planned = &cell->planned;
	const KnownFailure *known = case_known_failure(planned->subject, planned->manifest);

	return script == SCRIPT_FAILING && known && known_failure_matches(known, failure);
}

void nightly_forget_lines(Outcome *failure)
{
	for (guint i = 0; failure->roots && i < failure->roots->len; i++)
		g_clear_pointer(&((Root *)failure->roots->pdata[i])->user_lines, g_free);
}

static gboolean fails_as_before(const NightlyCell *cell, Script script, const Outcome *failure)
{
	const Outcome *before = cell->scripts[script].history.failure;

	return before && same_failure(before, failure);
}

gboolean nightly_is_settled(const NightlyCell *cell, Script script, const Outcome *failure)
{
	return is_known(cell, script, failure) || (cell->scripts[script].history.judged.explained &&
						   fails_as_before(cell, script, failure));
}

/* The failure of a twin that never passed here only says that the track cannot judge the case. */
static gboolean twin_is_broken(const NightlyCell *cell)
{
	return fails(cell, SCRIPT_TWIN) && cell->scripts[SCRIPT_TWIN].history.passed.night;
}

/* Whether its failure would be news, which has to recur before it is believed. */
static gboolean is_news(const NightlyCell *cell, Script script)
{
	const Outcome *failure = cell->planned.outcomes[script];

	/* A twin that fails by chance must not hide what happened to the case. */
	if (script == SCRIPT_TWIN && !cell->scripts[script].history.passed.night)
		return cell->scripts[SCRIPT_FAILING].history.passed.night &&
		       fails(cell, SCRIPT_FAILING);
	if (script == SCRIPT_FAILING && fails(cell, SCRIPT_TWIN))
		return FALSE;
	return !is_known(cell, script, failure) && !fails_as_before(cell, script, failure);
}

static gboolean control_fails(const NightlyControl *control)
{
	return control->outcome && control->outcome->status == STATUS_FAIL;
}

/*
 * The control comes before the last of the failures. No single outage can then explain them all
 * and let the control pass.
 */
NightlyNeed nightly_need(const NightlyCell *cell, Script script)
{
	const NightlyScript *runs = &cell->scripts[script];
	const NightlyControl *control = &runs->control;
	const Outcome *outcome = cell->planned.outcomes[script];

	if (!outcome)
		return NEED_RUN;
	if (!fails(cell, script))
		return NEED_NOTHING;
	if (!is_news(cell, script))
		return runs->is_fresh || nightly_is_settled(cell, script, outcome) ? NEED_NOTHING
										   : NEED_RUN;
	if (control_fails(control))
		return control->runs < CONTROL_FAILURES_TO_BELIEVE ? NEED_CONTROL : NEED_NOTHING;
	if (control->job && !control->outcome && runs->failures + 1 >= FAILURES_TO_BELIEVE)
		return NEED_CONTROL;
	return runs->is_fresh && runs->failures >= FAILURES_TO_BELIEVE ? NEED_NOTHING : NEED_RUN;
}

void nightly_call_outage(NightResult *result, const char *how)
{
	g_autofree char *fact =
		how ? g_strdup_printf("its last good environment now fails too (%s)", how)
		    : g_strdup("its last good environment now fails too");

	result->state = NIGHT_DISRUPTED;
	result->regression = FALSE;
	result->since = 0;
	g_free(result->detail);
	result->detail = g_strconcat(fact, ", so no release is to blame: look for a change in ",
				     result->test ? "the project's code, a service or the machine"
						  : "a service, a file, the machine or the case",
				     NULL);
}

void nightly_call_new(NightResult *result, gboolean was_judged, const Outcome *before)
{
	result->state = NIGHT_NEW;
	if (before)
		result->detail =
			g_strdup_printf("it failed differently before: %s", before->signature);
	else if (!was_judged)
		result->detail = g_strdup("no earlier night has a result for it, so it does not "
					  "count as a regression");
	else if (result->known)
		result->detail = g_strdup("its case.json expects this failure here");
	else
		result->regression = TRUE;
}

static void judge_failure(const NightlyCell *cell, Script script, NightResult *result)
{
	const NightlyScript *runs = &cell->scripts[script];
	const NightSighting *last = &runs->history.judged;
	const Outcome *failure = cell->planned.outcomes[script];

	result->known = is_known(cell, script, failure);
	if (fails_as_before(cell, script, failure) || (result->known && !last->night)) {
		result->state = NIGHT_STILL_FAILING;
		result->since = runs->history.broke.started;
		return;
	}
	/* Without a job for the control, tonight's environment is the last good one. */
	if (!result->known && runs->history.passed.night && !runs->control.job) {
		nightly_call_outage(result, NULL);
		return;
	}
	if (control_fails(&runs->control)) {
		const Outcome *control = runs->control.outcome;

		nightly_call_outage(result,
				    same_failure(control, failure) ? NULL : control->signature);
		return;
	}

	nightly_call_new(result, last->night != 0, runs->history.failure);
}

static NightState state_of_pass(const NightlyCell *cell, Script script)
{
	return cell->scripts[script].history.failure ? NIGHT_FIXED : NIGHT_PASSING;
}

/* Reports the twin if it is broken, or if its state has changed while the case's has not. */
static Script choose_script(const NightlyCell *cell)
{
	gboolean is_quiet = has_status(cell, SCRIPT_FAILING, STATUS_PASS) &&
			    state_of_pass(cell, SCRIPT_FAILING) == NIGHT_PASSING;
	gboolean is_mended = has_status(cell, SCRIPT_TWIN, STATUS_PASS) &&
			     state_of_pass(cell, SCRIPT_TWIN) == NIGHT_FIXED;

	if (twin_is_broken(cell) || (is_quiet && (is_mended || is_flaky(cell, SCRIPT_TWIN))))
		return SCRIPT_TWIN;
	return SCRIPT_FAILING;
}

static char *describe_flakiness(const NightlyScript *runs)
{
	if (runs->passes == 0)
		return g_strdup(
			"it both passed and failed with these versions on an earlier night");
	return g_strdup_printf("it failed in %u of %u runs", runs->failures,
			       runs->failures + runs->passes);
}

static void judge_script(const NightlyCell *cell, Script script, NightResult *result)
{
	g_autofree char *detail = NULL;
	Judgement judgement = matrix_cell_judge(&cell->planned, &detail);

	if (is_flaky(cell, script)) {
		result->state = NIGHT_FLAKY;
		result->detail = describe_flakiness(&cell->scripts[script]);
	} else if (has_status(cell, script, STATUS_PASS)) {
		result->state = state_of_pass(cell, script);
		if (!detail && judgement == JUDGEMENT_UNEXPECTED_PASS)
			detail = g_strdup("its case.json expects a failure here");
		if (script == SCRIPT_FAILING)
			result->detail = g_steal_pointer(&detail);
	} else if (fails(cell, script) && (script == SCRIPT_TWIN || !fails(cell, SCRIPT_TWIN))) {
		judge_failure(cell, script, result);
	} else {
		result->state = NIGHT_UNTESTABLE;
		result->detail = g_steal_pointer(&detail);
	}
}

static char *relative_path(const char *path)
{
	g_autofree char *here = g_get_current_dir();
	g_autofree char *prefix = g_strconcat(here, "/", NULL);

	return g_strdup(g_str_has_prefix(path, prefix) ? path + strlen(prefix) : path);
}

/* What stands unless nightly_sum_up() finds a test with more to say. */
static void judge_suite(const NightlyCell *cell, NightResult *result)
{
	const Outcome *whole = cell->suite->whole;

	result->state = NIGHT_UNTESTABLE;
	if (whole->status == STATUS_PASS)
		result->detail = g_strdup("no test ran");
	else
		result->detail = g_strdup_printf("no test ran: %s", outcome_summary(whole));
}

void nightly_judge(NightlyCell *cell)
{
	const Case *subject = cell->planned.subject;
	NightResult *result = cell->result;
	g_autofree char *definition =
		subject->command ? g_build_filename(subject->folder, "case.json", NULL) : NULL;

	result->script = choose_script(cell);
	result->path = relative_path(definition ? definition : subject->scripts[result->script]);
	result->reused = cell->recalled && !cell->has_run;
	if (nightly_goes_by_test(cell))
		judge_suite(cell, result);
	else
		judge_script(cell, result->script, result);
}
