#include "workflow/nightly/steps.h"

#include "report/phrase.h"
#include "workflow/matrix/cell.h"
#include "workflow/nightly/suite.h"
#include "workflow/remote/questions.h"

typedef struct {
	Nightly *nightly;
	const char *host_hash;
	guint recorded; /* cells */
	guint begun;
} Replay;

/* A failure outweighs a pass, since it is what a reader wants to see of a flaky script. */
static void take_outcome(NightlyCell *cell, Script script, const Outcome *outcome, gint64 id)
{
	NightlyScript *runs = &cell->scripts[script];
	PlannedCell *planned = &cell->planned;

	if (runs->failures == 0 || outcome->status != STATUS_PASS) {
		outcome_unref(planned->outcomes[script]);
		planned->outcomes[script] = outcome_ref(outcome);
		planned->results[script] = id;
	}
	runs->passes += outcome->status == STATUS_PASS;
	runs->failures += outcome->status == STATUS_FAIL;
}

/*
 * Reuses a pass, a failure with a known cause, or a result of a killed night, which is yet to be
 * judged. Any other failure may have come from an outage.
 */
static gboolean still_holds(const NightlyCell *cell, Script script, const StoredResult *result)
{
	const Outcome *outcome = result->outcome;

	return job_timeout_allows(cell->planned.jobs[script], outcome) &&
	       (outcome->status == STATUS_PASS || result->killed ||
		nightly_is_settled(cell, script, outcome));
}

/* Takes the earlier results, if all of them hold tonight. */
static gboolean recall(const Nightly *nightly, NightlyCell *cell, const ResultKey *key,
		       GError **error)
{
	g_autoptr(GPtrArray) results = store_recall_results(nightly->store, key, error);

	if (!results)
		return FALSE;
	for (guint i = 0; i < results->len; i++) {
		if (!still_holds(cell, key->script, results->pdata[i]))
			return TRUE;
	}
	for (guint i = 0; i < results->len; i++) {
		const StoredResult *result = results->pdata[i];

		take_outcome(cell, key->script, result->outcome, result->id);
		cell->recalled = TRUE;
	}
	return TRUE;
}

static gboolean has_script(const NightlyCell *cell, Script script)
{
	const Case *subject = cell->planned.subject;

	return !cell->planned.obstacle &&
	       (subject->command ? script == SCRIPT_FAILING : subject->scripts[script] != NULL);
}

static gboolean plan_control(const Nightly *nightly, NightlyCell *cell, Script script,
			     GError **error)
{
	const PlannedCell *planned = &cell->planned;
	NightlyScript *runs = &cell->scripts[script];

	if (!runs->history.passed.night)
		return TRUE;

	g_autoptr(Manifest) good = nightly_read_manifest(cell->track, &runs->history.passed, error);
	g_autofree char *hash = good ? manifest_hash(good) : NULL;

	if (good && !g_str_equal(hash, planned->manifest_hash))
		runs->control.job = workspace_make_job(nightly->workspace, planned->subject,
						       planned->target, script, good);
	return good != NULL;
}

static gboolean has_only_scripts(const Job *job, const Case *subject)
{
	int scripts = subject->scripts[SCRIPT_TWIN] ? 2 : 1;

	return g_tree_nnodes(job->files) <= scripts && g_tree_nnodes(job->target_files) == 0;
}

/* One name and version can be two things on two indexes. NULL for the places of every track. */
static char *name_sources(const NightlyTrack *track)
{
	const IndexOptions *places = &track->resolving->options->index;

	if (!track->definition->index.index_url && !index_options_has_extras(places))
		return NULL;
	return index_options_quote(places);
}

/* Before any run of tonight is in the store, where it would pass for an earlier one. */
static gboolean look_back(const Replay *replay, NightlyCell *cell, Script script, GError **error)
{
	if (!has_script(cell, script))
		return TRUE;

	const Nightly *nightly = replay->nightly;
	NightlyScript *runs = &cell->scripts[script];
	const Job *job = matrix_cell_job(nightly->workspace, &cell->planned, script);

	cell->planned.jobs[script]->sources = name_sources(cell->track);

	g_autofree char *hash = job_hash(job);
	const ResultKey key = {
		.manifest_hash = cell->planned.manifest_hash,
		.host_hash = replay->host_hash,
		.subject = cell->planned.subject,
		.target = cell->planned.target,
		.script = script,
		.job_hash = hash,
		.only_scripts = !job->sources && has_only_scripts(job, cell->planned.subject),
	};

	if (!store_find_history(nightly->store, cell->track->record->name, key.subject->name,
				script, &runs->history, error) ||
	    !store_find_flakiness(nightly->store, &key, &runs->was_flaky, error) ||
	    !plan_control(nightly, cell, script, error))
		return FALSE;

	/* A command's code is no part of its case's hash. */
	if (runs->history.failure && (key.subject->command || strcmp(runs->history.judged.case_hash,
								     key.subject->hash) != 0))
		nightly_forget_lines(runs->history.failure);
	/* A suite runs every night, since no night is green unless a test ran. */
	if (cell->suite) {
		cell->planned.jobs[script]->by_test = TRUE;
		return TRUE;
	}
	/* No result of a flaky script tells what the next will be. */
	return nightly->options->rerun || runs->was_flaky || recall(nightly, cell, &key, error);
}

static char *describe_progress(const NightlyCell *cell)
{
	guint count = cell->suite ? cell->suite->tests_run : 0;

	if (count > 0)
		return g_strdup_printf("%u test%s ran", count, phrase_plural(count));
	return g_strdup(night_state_words(cell->result->state));
}

static gboolean record(Replay *replay, NightlyCell *cell, GError **error)
{
	const Nightly *nightly = replay->nightly;
	const PlannedCell *planned = &cell->planned;

	nightly_judge(cell);
	if (cell->suite)
		nightly_judge_tests(nightly->night, cell);
	if (!matrix_cell_store(nightly->store, nightly->night->id, planned, error))
		return FALSE;
	replay->recorded++;

	g_autofree char *words = describe_progress(cell);
	if (cell->has_run)
		context_report(nightly->workspace->context, PROGRESS_EVENT,
			       "[%u/%u] %s in %s on %s: %s", replay->recorded, nightly->cells->len,
			       planned->subject->name, cell->track->record->name,
			       planned->target->name, words);
	return TRUE;
}

static void submit_control(const Workspace *workspace, NightlyCell *cell, Script script)
{
	NightlyControl *control = &cell->scripts[script].control;

	control->submission = (Submission){ .job = control->job, .tag = cell };
	workspace->executor->submit(workspace->executor, &control->submission);
}

/* Submits the runs that an idle cell still needs, or else records it. */
static gboolean advance(Replay *replay, NightlyCell *cell, GError **error)
{
	const Workspace *workspace = cell->track->running;

	if (nightly_goes_by_test(cell)) {
		cell->running = nightly_suite_submit(workspace, cell);
		return cell->running > 0 || record(replay, cell, error);
	}
	for (Script script = SCRIPT_FAILING; script <= SCRIPT_TWIN; script++) {
		NightlyNeed need =
			has_script(cell, script) ? nightly_need(cell, script) : NEED_NOTHING;

		if (need == NEED_NOTHING)
			continue;
		if (need == NEED_CONTROL)
			submit_control(workspace, cell, script);
		else
			matrix_cell_submit(workspace, &cell->planned, script, cell);
		cell->running++;
		cell->has_run = TRUE;
	}
	return cell->running > 0 || record(replay, cell, error);
}

/* FALSE if the submission was no control. */
static gboolean take_control(NightlyCell *cell, const Submission *ended, const Outcome *outcome)
{
	for (Script script = SCRIPT_FAILING; script <= SCRIPT_TWIN; script++) {
		NightlyScript *runs = &cell->scripts[script];

		if (ended != &runs->control.submission)
			continue;
		outcome_unref(runs->control.outcome);
		runs->control.outcome = outcome_ref(outcome);
		runs->control.runs++;
		runs->is_fresh = FALSE;
		return TRUE;
	}
	return FALSE;
}

static gboolean keep(const Nightly *nightly, const Submission *ended, const Outcome *outcome,
		     GError **error)
{
	NightlyCell *cell = ended->tag;

	if (cell->suite && ended == &cell->suite->submission) {
		nightly_suite_take(cell->suite, outcome);
		return TRUE;
	}
	if (take_control(cell, ended, outcome))
		return TRUE;

	Script script = matrix_cell_script(&cell->planned, ended);
	NightlyScript *runs = &cell->scripts[script];
	gint64 id = matrix_cell_store_result(nightly->store, nightly->night->id, &cell->planned,
					     script, outcome, error);

	if (!id)
		return FALSE;
	/* What a killed night saw fail, and now passes at once, was an outage and no flakiness. */
	if (outcome->status == STATUS_PASS && !runs->has_run)
		runs->failures = 0;
	take_outcome(cell, script, outcome, id);
	runs->has_run = runs->is_fresh = TRUE;
	return !cell->suite || cell->suite->whole ||
	       nightly_suite_begin(nightly, cell, outcome, error);
}

/* Half a cell must not become what later nights compare with. */
static void abandon(NightlyCell *cell)
{
	PlannedCell *planned = &cell->planned;

	if (cell->suite) {
		nightly_suite_free(cell->suite);
		cell->suite = nightly_suite_new();
	}
	for (Script script = SCRIPT_FAILING; script <= SCRIPT_TWIN; script++) {
		g_clear_pointer(&planned->outcomes[script], outcome_unref);
		planned->results[script] = 0;
	}
}

static gboolean collect(Replay *replay, Executor *executor, GError **error)
{
	const Nightly *nightly = replay->nightly;
	Submission *ended = NULL;
	g_autoptr(GError) problem = NULL;
	g_autoptr(Outcome) outcome = executor->wait(executor, &ended, &problem);
	NightlyCell *cell = ended->tag;
	PlannedCell *planned = &cell->planned;

	if (outcome ? !keep(nightly, ended, outcome, error)
		    : !nightly_note_problem(nightly, cell->track, problem, error))
		return FALSE;
	if (problem && !planned->obstacle)
		planned->obstacle = g_strdup(problem->message);
	if (--cell->running > 0)
		return TRUE;
	if (planned->obstacle)
		abandon(cell);
	return advance(replay, cell, error);
}

/* Runs side by side the cells of all tracks that have this workspace. */
static gboolean replay_in(Replay *replay, const Workspace *workspace, GError **error)
{
	const GPtrArray *cells = replay->nightly->cells;

	for (guint i = 0; i < cells->len; i++) {
		NightlyCell *cell = cells->pdata[i];

		if (cell->track->running != workspace)
			continue;
		replay->begun++;
		if (!advance(replay, cell, error))
			return FALSE;
	}
	while (replay->recorded < replay->begun) {
		context_report(workspace->context, PROGRESS_ACTIVITY, "Replaying: %u of %u done",
			       replay->recorded, cells->len);
		if (!collect(replay, workspace->executor, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean replay_cells(Replay *replay, GError **error)
{
	const GPtrArray *cells = replay->nightly->cells;
	g_autoptr(GHashTable) replayed = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < cells->len; i++) {
		if (!look_back(replay, cells->pdata[i], SCRIPT_FAILING, error) ||
		    !look_back(replay, cells->pdata[i], SCRIPT_TWIN, error))
			return FALSE;
	}
	for (guint i = 0; i < cells->len; i++) {
		Workspace *workspace = ((NightlyCell *)cells->pdata[i])->track->running;

		if (!g_hash_table_add(replayed, workspace) || replay_in(replay, workspace, error))
			continue;
		/* The jobs that it still holds belong to the cells. */
		g_clear_pointer(&workspace->executor, executor_free);
		return FALSE;
	}
	return TRUE;
}

gboolean nightly_replay(Nightly *nightly, GError **error)
{
	/* A machine out of reach has no results to recall, and each of its runs says why. */
	g_autofree char *host_hash = ask_host_hash(nightly->workspace, NULL);
	Replay replay = { .nightly = nightly, .host_hash = host_hash ? host_hash : "" };

	return replay_cells(&replay, error);
}
