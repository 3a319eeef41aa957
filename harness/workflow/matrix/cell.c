#include "workflow/matrix/cell.h"

#include "formats/notebook/script_file.h"
#include "formats/records/manifest_json.h"
#include "model/bisection.h"
#include "model/signature.h"
#include "model/tests.h"
#include "store/runs.h"

const Job *matrix_cell_job(const Workspace *workspace, PlannedCell *cell, Script script)
{
	if (!cell->jobs[script]) {
		cell->jobs[script] = workspace_make_job(workspace, cell->subject, cell->target,
							script, cell->manifest);
		cell->jobs[script]->place.live_python = g_strdup(cell->live_python);
		/* A bundle's failure may be that it does not build. */
		cell->jobs[script]->judges_builds = cell->boundary && cell->column == SIDE_FAILS &&
						    !cell->live_python &&
						    cell->manifest->recorded[KIND_BUILD] &&
						    !cell->subject->scripts[SCRIPT_TWIN];
		if (cell->boundary && cell->boundary->test) {
			cell->jobs[script]->by_test = TRUE;
			cell->jobs[script]->tests =
				g_strdupv((char *[]){ cell->boundary->test, NULL });
		}
	}
	return cell->jobs[script];
}

void matrix_cell_submit(const Workspace *workspace, PlannedCell *cell, Script script, void *tag)
{
	Submission *submission = &cell->submissions[script];

	*submission = (Submission){ .job = matrix_cell_job(workspace, cell, script), .tag = tag };
	workspace->executor->submit(workspace->executor, submission);
}

Script matrix_cell_script(const PlannedCell *cell, const Submission *submission)
{
	return submission == &cell->submissions[SCRIPT_TWIN] ? SCRIPT_TWIN : SCRIPT_FAILING;
}

/* What is wrong with the twin, or NULL. */
static char *describe_twin(const Outcome *twin)
{
	if (!twin || twin->status == STATUS_PASS)
		return NULL;
	if (twin->status == STATUS_FAIL)
		return g_strdup_printf("the twin fails: %s", twin->signature);
	return g_strdup_printf("the twin could not be tested: %s", twin->reason);
}

/* A boundary's signature is that of its test, if it has one. */
static const Outcome *outcome_to_judge(const PlannedCell *cell)
{
	const Outcome *outcome = cell->outcomes[SCRIPT_FAILING];
	const char *id = cell->boundary ? cell->boundary->test : NULL;
	const TestResult *test =
		id && outcome && outcome->tests ? tests_find(outcome->tests, id) : NULL;

	return test && test->failure ? test->failure : outcome;
}

Judgement matrix_cell_judge(const PlannedCell *cell, char **detail)
{
	const Outcome *outcome = outcome_to_judge(cell);
	const Outcome *twin = cell->outcomes[SCRIPT_TWIN];

	if (cell->obstacle || outcome->status == STATUS_UNTESTABLE) {
		*detail = g_strdup(cell->obstacle ? cell->obstacle : outcome->reason);
		return JUDGEMENT_UNTESTABLE;
	}

	const KnownFailure *known = case_known_failure(cell->subject, cell->manifest);
	const char *measured = cell->boundary ? cell->boundary->signature : NULL;
	gboolean should_fail = cell->boundary ? cell->column == SIDE_FAILS : known != NULL;

	/* The side that only measured worse passes too, unless it runs out of time or memory. */
	if (should_fail && signature_is_measured(measured)) {
		should_fail = g_strcmp0(measured, SIGNATURE_MEMORY) == 0
				      ? outcome->status == STATUS_FAIL
				      : outcome_timed_out(outcome);
		measured = NULL;
		known = NULL;
	}
	if (outcome->status == STATUS_PASS) {
		*detail = describe_twin(twin);
		return should_fail ? JUDGEMENT_UNEXPECTED_PASS : JUDGEMENT_PASS;
	}
	if (twin && twin->status == STATUS_FAIL) {
		*detail = g_strdup_printf("the twin fails too: %s", twin->signature);
		/* A boundary records that the twin passed there. */
		return cell->boundary ? JUDGEMENT_NEW_FAILURE : JUDGEMENT_UNTESTABLE;
	}
	if (should_fail && measured && !signature_matches(measured, outcome->signature)) {
		*detail = g_strdup_printf("the failure that was bisected is another: %s", measured);
		return JUDGEMENT_NEW_FAILURE;
	}
	if (should_fail && known && !known_failure_matches(known, outcome)) {
		*detail = g_strdup_printf("the known failure here is another: %s",
					  known->pattern ? known->pattern : known->kind);
		return JUDGEMENT_NEW_FAILURE;
	}
	*detail = describe_twin(twin);
	return should_fail ? JUDGEMENT_KNOWN_FAILURE : JUDGEMENT_NEW_FAILURE;
}

/* Only the layers that its hash covers, since it is stored once under that hash. */
static char *rebuildable_text(const Manifest *manifest)
{
	g_autoptr(Manifest) layers = manifest_new();

	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		if (kind_is_rebuildable(package->kind))
			manifest_put(layers, package_ref(package));
	}
	return manifest_to_text(layers);
}

/* NULL if the store needs none, as for all but the first cell of an environment. */
static char *text_to_store(Store *store, const PlannedCell *cell)
{
	if (!cell->manifest || store_has_manifest(store, cell->manifest_hash))
		return NULL;
	return rebuildable_text(cell->manifest);
}

static GStrv copy_notes(const Manifest *manifest)
{
	g_autoptr(GStrvBuilder) notes = g_strv_builder_new();

	for (guint i = 0; i < manifest->notes->len; i++)
		g_strv_builder_add(notes, manifest->notes->pdata[i]);
	return g_strv_builder_end(notes);
}

gint64 matrix_cell_store_result(Store *store, gint64 run, const PlannedCell *cell, Script script,
				const Outcome *outcome, GError **error)
{
	g_autofree char *manifest_text = text_to_store(store, cell);
	CellRecord record = {
		.subject = cell->subject,
		.target = cell->target,
		.manifest_hash = cell->manifest_hash,
		.manifest_text = manifest_text,
	};

	record.jobs[script] = cell->jobs[script];
	record.outcomes[script] = outcome;
	return store_put_result(store, run, &record, script, error);
}

gboolean matrix_cell_store(Store *store, gint64 run, const PlannedCell *cell, GError **error)
{
	g_autofree char *detail = NULL;
	Judgement judgement = matrix_cell_judge(cell, &detail);
	g_autofree char *manifest_text = text_to_store(store, cell);
	g_auto(GStrv) notes = cell->manifest ? copy_notes(cell->manifest) : NULL;
	g_autofree char *failing = script_read_masked(cell->subject, SCRIPT_FAILING);
	g_autofree char *twin = script_read_masked(cell->subject, SCRIPT_TWIN);
	const CellRecord record = {
		.line = cell->line,
		.column = cell->column,
		.subject = cell->subject,
		.target = cell->target,
		.scripts = { failing, twin },
		.boundary = cell->boundary ? cell->boundary->change : NULL,
		.manifest_hash = cell->manifest_hash,
		.manifest_text = manifest_text,
		.notes = (const char *const *)notes,
		.judgement = judgement,
		.detail = detail,
		.jobs = { cell->jobs[SCRIPT_FAILING], cell->jobs[SCRIPT_TWIN] },
		.outcomes = { cell->outcomes[SCRIPT_FAILING], cell->outcomes[SCRIPT_TWIN] },
		.results = { cell->results[SCRIPT_FAILING], cell->results[SCRIPT_TWIN] },
	};

	return store_put_cell(store, run, &record, error);
}
