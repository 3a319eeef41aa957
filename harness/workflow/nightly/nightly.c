#include "workflow/nightly/steps.h"

#include "base/text_order.h"
#include "pool/pip/kept_wheels.h"
#include "store/runs.h"
#include "workflow/case/fit.h"
#include "workflow/history/history.h"
#include "workflow/matrix/cell.h"
#include "workflow/nightly/keep.h"
#include "workflow/nightly/suite.h"
#include "workflow/nightly/workspaces.h"

static void nightly_track_free(NightlyTrack *track)
{
	track_free(track->definition);
	g_clear_pointer(&track->cases, g_ptr_array_unref);
	manifest_unref(track->manifest);
	manifest_unref(track->previous);
	g_free(track);
}

static void nightly_cell_free(NightlyCell *cell)
{
	planned_cell_clear(&cell->planned);
	for (Script script = SCRIPT_FAILING; script <= SCRIPT_TWIN; script++) {
		script_history_clear(&cell->scripts[script].history);
		job_free(cell->scripts[script].control.job);
		outcome_unref(cell->scripts[script].control.outcome);
	}
	nightly_suite_free(cell->suite);
	g_free(cell);
}

static void nightly_clear(Nightly *nightly)
{
	g_ptr_array_unref(nightly->workspaces);
	g_ptr_array_unref(nightly->cells);
	g_ptr_array_unref(nightly->tracks);
	g_hash_table_unref(nightly->targets);
	night_free(nightly->night);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Nightly, nightly_clear)

static gboolean suits(const Case *subject, const Manifest *manifest)
{
	g_autofree char *unmet = manifest ? case_unmet_requirement(subject, manifest) : NULL;

	return manifest && !unmet;
}

/* A case that suited the track last time is still listed, so that it does not vanish silently. */
static gboolean belongs_to(const Case *subject, const NightlyTrack *track)
{
	return track->definition->cases || suits(subject, track->manifest) ||
	       suits(subject, track->previous);
}

static void add_cell(Nightly *nightly, guint column, const Case *subject)
{
	NightlyTrack *track = nightly->tracks->pdata[column];
	NightlyCell *cell = g_new0(NightlyCell, 1);
	PlannedCell *planned = &cell->planned;

	cell->track = track;
	if (command_is_pytest((const char *const *)subject->command) && !subject->pattern)
		cell->suite = nightly_suite_new();
	cell->result = night_add_result(nightly->night);
	cell->result->track = track->record;
	planned->column = column;
	planned->subject = subject;
	planned->target = g_hash_table_lookup(nightly->targets, subject->target);
	planned->obstacle = track->manifest ? case_unmet_requirement(subject, track->manifest)
					    : g_strdup("the track could not be resolved");
	if (!planned->obstacle) {
		planned->manifest = manifest_ref(track->manifest);
		planned->manifest_hash = manifest_hash(track->manifest);
	}
	g_ptr_array_add(nightly->cells, cell);
}

/* A case has one line, in however many tracks it is. */
static void number_lines(const GPtrArray *cells)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

	for (guint i = 0; i < cells->len; i++)
		texts_add_once(names, ((NightlyCell *)cells->pdata[i])->planned.subject->name);
	text_sort(names);
	for (guint i = 0; i < cells->len; i++) {
		NightlyCell *cell = cells->pdata[i];

		g_ptr_array_find_with_equal_func(names, cell->planned.subject->name, g_str_equal,
						 &cell->planned.line);
		cell->result->line = cell->planned.line;
	}
}

static gboolean plan(Nightly *nightly, GError **error)
{
	const IndexOptions *typed = &nightly->workspace->options->index;

	for (guint column = 0; column < nightly->tracks->len; column++) {
		NightlyTrack *track = nightly->tracks->pdata[column];
		guint cells_before = nightly->cells->len;

		track->resolving =
			nightly_workspace_with(nightly, &track->definition->index, typed);
		track->running = track->resolving;
		if (!nightly_resolve(nightly, track, error) ||
		    !nightly_keep_tonight(nightly, track, error))
			return FALSE;
		for (guint i = 0; i < track->cases->len; i++) {
			if (belongs_to(track->cases->pdata[i], track))
				add_cell(nightly, column, track->cases->pdata[i]);
		}
		if (track->manifest && nightly->cells->len == cells_before)
			context_report(nightly->workspace->context, PROGRESS_WARNING,
				       "the track %s runs nothing, because it lacks some "
				       "requirement of every case",
				       track->record->name);
	}
	number_lines(nightly->cells);
	return TRUE;
}

static gboolean begin(Nightly *nightly, GError **error)
{
	g_autofree const char **labels = g_new0(const char *, nightly->tracks->len + 1);

	nightly->store = workspace_store(nightly->workspace, error);
	if (!nightly->store)
		return FALSE;
	for (guint i = 0; i < nightly->tracks->len; i++)
		labels[i] = ((NightlyTrack *)nightly->tracks->pdata[i])->definition->name;
	nightly->night->id = store_begin_run(nightly->store, RUN_NIGHT, nightly->options->command,
					     labels, error);
	nightly->night->started = g_get_real_time() / G_USEC_PER_SEC;
	return nightly->night->id != 0;
}

Night *nightly_run(Workspace *workspace, const NightlyOptions *options, GError **error)
{
	g_auto(Nightly) nightly = {
		.workspace = workspace,
		.workspaces = nightly_workspaces_new(),
		.options = options,
		.tracks = g_ptr_array_new_with_free_func((GDestroyNotify)nightly_track_free),
		.cells = g_ptr_array_new_with_free_func((GDestroyNotify)nightly_cell_free),
		.targets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						 (GDestroyNotify)target_free),
		.night = night_new(),
	};

	if (!kept_wheels_limit(&nightly.keep_limit, error) ||
	    !nightly_load_tracks(&nightly, error) || !begin(&nightly, error) ||
	    !plan(&nightly, error) || !nightly_replay(&nightly, error) ||
	    !nightly_explain(&nightly, error))
		return NULL;
	for (guint i = 0; i < nightly.cells->len; i++) {
		const NightlyCell *cell = nightly.cells->pdata[i];

		if (cell->suite)
			nightly_sum_up(nightly.night, cell);
	}

	/* Only now does it become what the next night compares with. */
	nightly.night->finished = (double)g_get_real_time() / G_USEC_PER_SEC;
	if (!store_put_night(nightly.store, nightly.night, error) ||
	    !nightly_settle_kept(&nightly, error))
		return NULL;
	return history_load_night(nightly.store, nightly.night->id, error);
}
