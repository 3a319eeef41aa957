#include "scratch_store.h"
#include "store/runs.h"

static const char *const labels[] = { "old", "new", NULL };
static const Target target = { .name = "cpu", .title = "This machine", .hash = "target" };
static const Case subject = { .name = "o'clock", .title = "A title", .hash = "case" };

static const Outcome failure = {
	.status = STATUS_FAIL,
	.started = TRUE,
	.signature = "KeyError: 'x'",
	.reason = "as printed",
	.kind = FAILURE_SIGNAL,
	.in_check = TRUE,
	.missing_module = "a.b",
	.exit_status = -1,
	.signal = 6,
	.seconds = 1.25,
	.peak_memory = G_GINT64_CONSTANT(1) << 40,
	.metric = -0.5,
	.has_metric = TRUE,
	.cold = TRUE,
	.log = "one\ntwo\n",
	.traceback = (char *[]){ "inner", "outer", NULL },
	.host_hash = "host",
};

static CellRecord cell_at(guint line, guint column, Judgement judgement)
{
	return (CellRecord){
		.line = line,
		.column = column,
		.subject = &subject,
		.target = &target,
		.manifest_hash = "manifest",
		.manifest_text = "{}",
		.judgement = judgement,
		.outcomes = { &failure },
	};
}

static gint64 begin(const ScratchStore *scratch, RunKind kind)
{
	gint64 run = store_begin_run(scratch->store, kind, "lastgood run", labels, NULL);

	g_assert_cmpint(run, >, 0);
	return run;
}

static void put(const ScratchStore *scratch, gint64 run, CellRecord cell)
{
	g_autoptr(GError) error = NULL;

	store_put_cell(scratch->store, run, &cell, &error);
	g_assert_no_error(error);
}

static void assert_is_the_failure(const Outcome *outcome)
{
	g_assert_cmpint(outcome->status, ==, failure.status);
	g_assert_true(outcome->started && outcome->cold);
	g_assert_cmpstr(outcome->signature, ==, failure.signature);
	g_assert_cmpstr(outcome->reason, ==, failure.reason);
	g_assert_cmpint(outcome->exit_status, ==, failure.exit_status);
	g_assert_cmpint(outcome->signal, ==, failure.signal);
	g_assert_cmpfloat(outcome->seconds, ==, failure.seconds);
	g_assert_cmpint(outcome->peak_memory, ==, failure.peak_memory);
	g_assert_cmpfloat(outcome->metric, ==, failure.metric);
	g_assert_true(outcome->has_metric);
	g_assert_cmpstr(outcome->log, ==, failure.log);
	g_assert_cmpstrv(outcome->traceback, failure.traceback);
	g_assert_true(outcome_crashed(outcome) && outcome->in_check);
	g_assert_cmpstr(outcome->missing_module, ==, failure.missing_module);
	g_assert_null(outcome->loaded);
	g_assert_cmpstr(outcome->host_hash, ==, failure.host_hash);
}

static void test_round_trip(ScratchStore *scratch, G_GNUC_UNUSED const void *data)
{
	gint64 run = begin(scratch, RUN_MATRIX);
	CellRecord record = cell_at(0, 1, JUDGEMENT_KNOWN_FAILURE);

	record.detail = "detail";
	record.notes = (const char *[]){ "a note", NULL };
	put(scratch, run, record);

	g_autoptr(Grid) grid = store_load_grid(scratch->store, run, NULL);
	const GridLine *line = grid->lines->pdata[0];
	const Cell *cell = line->cells->pdata[1];

	g_assert_false(grid->finished);
	g_assert_cmpstr(grid->labels->pdata[1], ==, "new");
	g_assert_cmpstr(line->name, ==, subject.name);
	g_assert_cmpstr(line->target_title, ==, target.title);
	g_assert_null(line->cells->pdata[0]);
	g_assert_cmpint(cell->judgement, ==, JUDGEMENT_KNOWN_FAILURE);
	g_assert_cmpstr(cell->detail, ==, "detail");
	g_assert_cmpstr(cell->manifest_hash, ==, "manifest");
	g_assert_cmpstrv(cell->notes, record.notes);
	g_assert_null(cell->outcomes[SCRIPT_TWIN]);
	g_assert_cmpstr(cell->outcomes[SCRIPT_FAILING]->log, ==, failure.log);

	g_autoptr(Outcome) whole =
		store_load_outcome(scratch->store, cell->results[SCRIPT_FAILING], NULL);
	assert_is_the_failure(whole);
}

static void test_log_of_a_pass(ScratchStore *scratch, G_GNUC_UNUSED const void *data)
{
	gint64 run = begin(scratch, RUN_MATRIX);
	CellRecord record = cell_at(0, 0, JUDGEMENT_PASS);

	record.outcomes[SCRIPT_FAILING] = &(const Outcome){ .status = STATUS_PASS, .log = "fine" };
	put(scratch, run, record);

	g_autoptr(Grid) grid = store_load_grid(scratch->store, run, NULL);
	const Cell *cell = ((const GridLine *)grid->lines->pdata[0])->cells->pdata[0];
	g_autoptr(Outcome) whole =
		store_load_outcome(scratch->store, cell->results[SCRIPT_FAILING], NULL);

	g_assert_null(cell->outcomes[SCRIPT_FAILING]->log);
	g_assert_cmpstr(whole->log, ==, "fine");
}

static void test_stored_once(ScratchStore *scratch, G_GNUC_UNUSED const void *data)
{
	for (int night = 0; night < 3; night++)
		put(scratch, begin(scratch, RUN_MATRIX), cell_at(0, 0, JUDGEMENT_NEW_FAILURE));

	g_assert_cmpint(scratch_store_query(scratch, "SELECT count(*) FROM results"), ==, 3);
	g_assert_cmpint(scratch_store_query(scratch, "SELECT count(*) FROM manifests"), ==, 1);
	g_assert_cmpint(scratch_store_query(scratch, "SELECT count(*) FROM cases"), ==, 1);
	g_assert_cmpint(scratch_store_query(scratch, "SELECT count(*) FROM texts"), ==, 3);
}

static void test_whole_or_nothing(ScratchStore *scratch, G_GNUC_UNUSED const void *data)
{
	gint64 run = begin(scratch, RUN_MATRIX);
	CellRecord outside = cell_at(0, 2, JUDGEMENT_PASS);

	g_assert_false(store_put_cell(scratch->store, run, &outside, NULL));
	g_assert_cmpint(scratch_store_query(scratch, "SELECT count(*) FROM results"), ==, 0);
	put(scratch, run, cell_at(0, 0, JUDGEMENT_PASS));
}

static void test_latest(ScratchStore *scratch, G_GNUC_UNUSED const void *data)
{
	gint64 older = begin(scratch, RUN_MATRIX);
	gint64 newer = begin(scratch, RUN_MATRIX);
	gint64 boundaries = begin(scratch, RUN_BOUNDARIES);

	begin(scratch, RUN_MATRIX); /* ended before its first cell */
	put(scratch, older, cell_at(0, 0, JUDGEMENT_NEW_FAILURE));
	put(scratch, newer, cell_at(7, 0, JUDGEMENT_PASS));
	put(scratch, newer, cell_at(2, 1, JUDGEMENT_UNTESTABLE));
	put(scratch, boundaries, cell_at(0, 0, JUDGEMENT_UNTESTABLE));
	g_assert_true(store_finish_run(scratch->store, newer, NULL));

	g_autoptr(GPtrArray) grids = store_load_latest_grids(scratch->store, NULL);
	g_assert_cmpuint(grids->len, ==, 2);

	const Grid *matrix = grids->pdata[RUN_MATRIX];
	g_assert_cmpint(matrix->id, ==, newer);
	g_assert_true(matrix->finished);
	g_assert_cmpuint(matrix->lines->len, ==, 2);
	g_assert_true(grid_is_as_expected(matrix));
	g_assert_false(grid_is_as_expected(grids->pdata[RUN_BOUNDARIES]));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	scratch_store_add_test("/runs/round-trip", test_round_trip);
	scratch_store_add_test("/runs/log-of-a-pass", test_log_of_a_pass);
	scratch_store_add_test("/runs/stored-once", test_stored_once);
	scratch_store_add_test("/runs/whole-or-nothing", test_whole_or_nothing);
	scratch_store_add_test("/runs/latest", test_latest);
	return g_test_run();
}
