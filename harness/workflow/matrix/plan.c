#include "workflow/matrix/plan.h"

#include "base/error.h"
#include "formats/records/target_file.h"
#include "workflow/case/extras.h"
#include "workflow/case/fit.h"
#include "workflow/environment/environment.h"
#include "workflow/matrix/recorded.h"

typedef struct {
	Workspace *workspace;
	MatrixPlan *plan;
	GHashTable *prepared; /* Manifest, by what was asked for */
	GHashTable *shown;    /* the notes that the user has seen */
} Planner;

void planned_cell_clear(PlannedCell *cell)
{
	manifest_unref(cell->manifest);
	g_free(cell->manifest_hash);
	g_free(cell->live_python);
	g_free(cell->obstacle);
	job_free(cell->jobs[SCRIPT_FAILING]);
	job_free(cell->jobs[SCRIPT_TWIN]);
	outcome_unref(cell->outcomes[SCRIPT_FAILING]);
	outcome_unref(cell->outcomes[SCRIPT_TWIN]);
}

static void planned_cell_free(PlannedCell *cell)
{
	planned_cell_clear(cell);
	g_free(cell);
}

void matrix_plan_free(MatrixPlan *plan)
{
	if (!plan)
		return;
	g_strfreev(plan->labels);
	g_ptr_array_unref(plan->targets);
	g_ptr_array_unref(plan->cells);
	g_free(plan);
}

/* For the last of the cells, which mostly has the manifest of the one before it. */
static char *hash_for_cell(const GPtrArray *cells, const Manifest *manifest)
{
	const PlannedCell *before = cells->len > 1 ? cells->pdata[cells->len - 2] : NULL;

	if (before && before->manifest == manifest)
		return g_strdup(before->manifest_hash);
	return manifest_hash(manifest);
}

/* The planner owns the result. */
static const Manifest *prepare(Planner *planner, const Manifest *recorded, const Case *subject,
			       GError **error)
{
	g_auto(GStrv) needed = case_narrowing(subject, recorded);
	g_autofree char *hash = manifest_hash(recorded);
	g_autofree char *narrowed_to = needed ? g_strjoinv("\n", needed) : g_strdup("");
	g_autofree char *key = g_strdup_printf("%s %d %s", hash, recorded->partial, narrowed_to);
	const Manifest *known = g_hash_table_lookup(planner->prepared, key);

	if (known)
		return known;

	Manifest *prepared =
		workspace_prepare(planner->workspace, recorded, (const char *const *)needed, error);

	if (prepared)
		g_hash_table_insert(planner->prepared, g_steal_pointer(&key), prepared);
	return prepared;
}

static void show_notes(Planner *planner, const char *label, const Manifest *manifest)
{
	for (guint i = 0; i < manifest->notes->len; i++) {
		const char *note = manifest->notes->pdata[i];

		if (g_hash_table_add(planner->shown, g_strconcat(label, "\n", note, NULL)))
			context_report(planner->workspace->context, PROGRESS_EVENT, "%s: %s", label,
				       note);
	}
}

static gboolean choose_manifest(Planner *planner, PlannedCell *cell, const Environment *environment,
				GError **error)
{
	const Manifest *manifest = environment->manifest;

	/* A partial one may gain the requirement when it is filled in. */
	if (!manifest->partial)
		cell->obstacle = case_unmet_requirement(cell->subject, manifest);
	if (cell->obstacle)
		return TRUE;

	if (!environment->live_python) {
		context_report(planner->workspace->context, PROGRESS_ACTIVITY, "Preparing %s",
			       environment->label);
		manifest = prepare(planner, manifest, cell->subject, error);
		if (!manifest) {
			g_prefix_error(error, "%s: ", environment->label);
			return FALSE;
		}
	}
	if (cell->boundary)
		cell->obstacle = recorded_find_substitute(environment->manifest, manifest);
	if (cell->obstacle)
		return TRUE;
	show_notes(planner, environment->label, manifest);

	cell->obstacle = case_unmet_requirement(cell->subject, manifest);
	if (!cell->obstacle) {
		cell->manifest = manifest_ref(manifest);
		cell->manifest_hash = hash_for_cell(planner->plan->cells, manifest);
		cell->live_python = g_strdup(environment->live_python);
	}
	return TRUE;
}

/*
 * `environment` holds what the argument gave last time, or NULL. A live one or an image is kept;
 * any other is loaded again, since its Python, and what a date resolves, may come from the case.
 */
static gboolean plan_cell(Planner *planner, const PlannedCell *place, const char *argument,
			  Environment **environment, GError **error)
{
	PlannedCell *cell = g_memdup2(place, sizeof(*place));
	g_autoptr(GError) failure = NULL;

	g_ptr_array_add(planner->plan->cells, cell);
	if (!context_check(planner->workspace->context, error))
		return FALSE;
	if (!*environment || !environment_serves(*environment, cell->subject)) {
		environment_free(*environment);
		*environment = environment_load_public(planner->workspace, argument, NULL,
						       cell->subject, &failure);
	}
	if (*environment && choose_manifest(planner, cell, *environment, &failure))
		return TRUE;
	if (cell->boundary && (cell->obstacle = recorded_explain(planner->workspace, failure)))
		return TRUE;
	if (!g_error_matches(failure, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE))
		return error_pass_on(error, &failure);
	cell->obstacle = g_strdup(failure->message);
	return TRUE;
}

static gboolean plan_column(Planner *planner, const GPtrArray *cases, guint column,
			    const char *argument, GError **error)
{
	g_autoptr(Environment) environment = NULL;

	for (guint i = 0; i < cases->len; i++) {
		const PlannedCell place = {
			.line = i,
			.column = column,
			.subject = cases->pdata[i],
			.target = planner->plan->targets->pdata[i],
		};

		if (!plan_cell(planner, &place, argument, &environment, error))
			return FALSE;
	}

	const char *label = environment ? environment->label : argument;
	planner->plan->labels[column] = g_strdup(label ? label : "current");
	return TRUE;
}

static gboolean plan_environments(Planner *planner, const MatrixRequest *request, GError **error)
{
	guint given = request->environments ? g_strv_length((char **)request->environments) : 0;
	guint columns = MAX(given, 1);

	planner->plan->labels = g_new0(char *, columns + 1);
	for (guint column = 0; column < columns; column++) {
		const char *argument = given ? request->environments[column] : NULL;

		if (!plan_column(planner, request->cases, column, argument, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean plan_sides(Planner *planner, PlannedCell place, GError **error)
{
	const char *const files[] = {
		[SIDE_PASSES] = place.boundary->passes,
		[SIDE_FAILS] = place.boundary->fails,
	};

	for (place.column = 0; place.column < G_N_ELEMENTS(files); place.column++) {
		g_autoptr(Environment) environment = NULL;

		if (!plan_cell(planner, &place, files[place.column], &environment, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean plan_boundaries(Planner *planner, const GPtrArray *cases, GError **error)
{
	PlannedCell place = { 0 };

	planner->plan->labels = g_strdupv((char *[]){ "should pass", "should fail", NULL });
	for (guint i = 0; i < cases->len; i++) {
		place.subject = cases->pdata[i];
		place.target = planner->plan->targets->pdata[i];
		for (guint j = 0; j < place.subject->boundaries->len; j++, place.line++) {
			place.boundary = place.subject->boundaries->pdata[j];
			if (!plan_sides(planner, place, error))
				return FALSE;
		}
	}
	return TRUE;
}

static gboolean load_targets(MatrixPlan *plan, const GPtrArray *cases, GError **error)
{
	for (guint i = 0; i < cases->len; i++) {
		const Case *subject = cases->pdata[i];
		Target *target = target_load(subject->target, error);

		if (!target) {
			g_prefix_error(error, "case %s: ", subject->name);
			return FALSE;
		}
		g_ptr_array_add(plan->targets, target);
	}
	return TRUE;
}

static guint rank_of(GHashTable *ranks, const PlannedCell *cell)
{
	const char *hash = cell->manifest_hash;

	return hash ? GPOINTER_TO_UINT(g_hash_table_lookup(ranks, hash)) : 0;
}

static int compare_ranks(const void *a, const void *b, void *ranks)
{
	return (int)rank_of(ranks, *(PlannedCell *const *)a) -
	       (int)rank_of(ranks, *(PlannedCell *const *)b);
}

/* Environments keep the order in which they first appear, and each is built once. */
static void group_by_environment(GPtrArray *cells)
{
	g_autoptr(GHashTable) ranks = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < cells->len; i++) {
		const PlannedCell *cell = cells->pdata[i];

		if (cell->manifest_hash && !rank_of(ranks, cell))
			g_hash_table_insert(ranks, cell->manifest_hash, GUINT_TO_POINTER(i + 1));
	}
	g_ptr_array_sort_with_data(cells, compare_ranks, ranks);
}

MatrixPlan *matrix_plan(Workspace *workspace, const MatrixRequest *request, GError **error)
{
	g_autoptr(MatrixPlan) plan = g_new0(MatrixPlan, 1);
	g_autoptr(GHashTable) prepared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
							       (GDestroyNotify)manifest_unref);
	g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Planner planner = { workspace, plan, prepared, shown };

	plan->targets = g_ptr_array_new_with_free_func((GDestroyNotify)target_free);
	plan->cells = g_ptr_array_new_with_free_func((GDestroyNotify)planned_cell_free);
	if (!load_targets(plan, request->cases, error))
		return NULL;
	for (guint i = 0; i < request->cases->len; i++)
		case_report_notes(workspace->context, request->cases->pdata[i]);

	gboolean planned = request->kind == RUN_BOUNDARIES
				   ? plan_boundaries(&planner, request->cases, error)
				   : plan_environments(&planner, request, error);
	if (!planned)
		return NULL;
	group_by_environment(plan->cells);
	return g_steal_pointer(&plan);
}
