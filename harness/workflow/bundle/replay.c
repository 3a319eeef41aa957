#include "workflow/bundle/bundle.h"

#include "base/error.h"
#include "base/file.h"
#include "base/lock.h"
#include "formats/notebook/script_file.h"
#include "formats/records/case_file.h"
#include "formats/records/recipe.h"
#include "model/bisection.h"
#include "workflow/bundle/checkouts.h"
#include "workflow/bundle/wheels.h"
#include "workflow/matrix/matrix.h"

#include <unistd.h>

typedef struct {
	char *folder; /* in the cache, for as long as we hold its lock */
	int lock_fd;
	Case *subject;
	char *index; /* of its wheels; NULL if it has none */
} Unpacked;

static void unpacked_clear(Unpacked *unpacked)
{
	if (unpacked->lock_fd >= 0) {
		file_remove_tree(unpacked->folder, NULL);
		close(unpacked->lock_fd);
	}
	g_free(unpacked->folder);
	case_free(unpacked->subject);
	g_free(unpacked->index);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Unpacked, unpacked_clear)

static gboolean serve_wheels(Unpacked *unpacked, const json_t *wheels, GError **error)
{
	const GPtrArray *boundaries = unpacked->subject->boundaries;

	unpacked->index = bundle_index_wheels(wheels, unpacked->folder, error);
	for (guint i = 0; unpacked->index && i < boundaries->len; i++) {
		const Boundary *boundary = boundaries->pdata[i];

		if (!bundle_redirect_pins(wheels, unpacked->folder, boundary->passes, error) ||
		    !bundle_redirect_pins(wheels, unpacked->folder, boundary->fails, error))
			return FALSE;
	}
	return unpacked->index != NULL;
}

static gboolean place_checkouts(const Unpacked *unpacked, json_t *paths, GError **error)
{
	const GPtrArray *boundaries = unpacked->subject->boundaries;

	for (guint i = 0; paths && i < boundaries->len; i++) {
		const Boundary *boundary = boundaries->pdata[i];

		if (!bundle_redirect_checkouts(paths, unpacked->folder, boundary->passes, error) ||
		    !bundle_redirect_checkouts(paths, unpacked->folder, boundary->fails, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean read_replay(Unpacked *unpacked, const char *digest, GError **error)
{
	g_autofree char *path = g_build_filename(unpacked->folder, BUNDLE_REPLAY, NULL);
	g_autofree char *text = file_read_text(path, error);
	g_autoptr(json_t) replay = text ? json_loads(text, 0, NULL) : NULL;
	const json_t *wheels = json_object_get(replay, "wheels");
	Case *subject = text ? recipe_to_case(json_object_get(replay, "case"), unpacked->folder,
					      TRUE, error)
			     : NULL;

	unpacked->subject = subject;
	if (!subject)
		return FALSE;
	if (subject->boundaries->len == 0)
		return error_refuse(error, "the case must have a boundary");
	g_free(subject->hash);
	subject->hash = g_strdup(digest);
	return (!subject->directory || file_make_folder(subject->directory, error)) &&
	       place_checkouts(unpacked, json_object_get(replay, "checkouts"), error) &&
	       (!wheels || serve_wheels(unpacked, wheels, error));
}

/* Always afresh, but in the same place: the venvs of one index are kept for the next time. */
static gboolean unpack(Unpacked *unpacked, const Context *context, const char *path, GError **error)
{
	g_autoptr(BundleReader) reader = bundle_reader_open(path, error);

	if (!reader)
		return FALSE;

	const char *digest = bundle_reader_digest(reader);
	unpacked->folder = g_strdup_printf("%s/bundles/%.16s", context->cache_dir, digest);

	g_autofree char *lock = g_strconcat(unpacked->folder, ".lock", NULL);
	context_report(context, PROGRESS_ACTIVITY, "Checking and unpacking %s", path);
	unpacked->lock_fd = lock_wait(context, lock, error);
	if (unpacked->lock_fd < 0 || !file_remove_tree(unpacked->folder, error) ||
	    !file_make_folder(unpacked->folder, error) ||
	    !bundle_reader_unpack(reader, context, unpacked->folder, error))
		return FALSE;
	if (read_replay(unpacked, digest, error))
		return TRUE;
	g_prefix_error(error, BUNDLE_REPLAY ": ");
	return FALSE;
}

/* Needed only to replay in other environments, which may lack the requirements or be dates. */
static gboolean read_requirements(Case *subject, GError **error)
{
	const char *script = subject->scripts[SCRIPT_FAILING];

	if (!script)
		return TRUE;
	if (subject->directory)
		return script_read_requirements(subject, script, error);

	g_autofree char *path = file_beside(script, "case.json");
	g_autofree char *text = file_read_text(path, error);
	g_autoptr(json_t) definition = text ? case_parse_definition(text, path, error) : NULL;

	if (!definition)
		return FALSE;
	g_strfreev(subject->requirements);
	subject->requirements = json_to_strv(json_object_get(definition, "requirements"));
	subject->python = g_strdup(json_get_text(definition, "python"));
	return TRUE;
}

static double cost_of(const Cell *cell)
{
	const Outcome *outcome = cell ? cell->outcomes[SCRIPT_FAILING] : NULL;

	if (!outcome || outcome->status != STATUS_PASS)
		return 0;
	return outcome->metric > 0 ? outcome->metric : outcome->seconds;
}

/* Says that a replay does not measure, or its pass would read as "not reproduced" or "fixed". */
static void disclaim(Cell *cell, const Cell *fast_side, const char *signature)
{
	if (!cell || cell->judgement != JUDGEMENT_PASS)
		return;

	gboolean is_timed = strcmp(signature, SIGNATURE_SLOWDOWN) == 0;
	const char *what = strcmp(signature, SIGNATURE_MEMORY) == 0 ? "memory" : "output";
	GString *detail = g_string_new(NULL);

	g_string_printf(detail, "the %s is not judged, since one run cannot tell",
			is_timed ? "slowdown" : what);
	if (is_timed && cost_of(cell) > 0 && cost_of(fast_side) > 0)
		g_string_append_printf(detail, "; here the slow side took %.1f times as long",
				       cost_of(cell) / cost_of(fast_side));
	if (cell->detail)
		g_string_append_printf(detail, "; %s", cell->detail);
	g_free(cell->detail);
	cell->detail = g_string_free(detail, FALSE);
}

static void disclaim_measured(const Case *subject, Grid *grid)
{
	for (guint i = 0; i < grid->lines->len; i++) {
		const GPtrArray *cells = ((const GridLine *)grid->lines->pdata[i])->cells;
		const char *signature =
			((const Boundary *)subject->boundaries->pdata[i])->signature;

		if (!signature_is_measured(signature))
			continue;
		if (grid->kind == RUN_BOUNDARIES)
			disclaim(cells->pdata[1], cells->pdata[0], signature);
		for (guint column = 0; grid->kind == RUN_MATRIX && column < cells->len; column++)
			disclaim(cells->pdata[column], NULL, signature);
	}
}

Grid *bundle_replay(const Context *context, const BuildOptions *options, const char *path,
		    const char *const *environments, const char *command, GError **error)
{
	g_auto(Unpacked) unpacked = { .lock_fd = -1 };

	if (!unpack(&unpacked, context, path, error) ||
	    (environments && !read_requirements(unpacked.subject, error))) {
		g_prefix_error(error, "%s: ", path);
		return NULL;
	}

	BuildOptions own = *options;
	if (!environments && !own.index.index_url)
		own.index.index_url = unpacked.index;

	g_autoptr(GPtrArray) cases = g_ptr_array_new();
	g_autoptr(Workspace) workspace = workspace_new(context, &own);
	const MatrixRequest request = {
		.kind = environments ? RUN_MATRIX : RUN_BOUNDARIES,
		.cases = cases,
		.environments = environments,
		.command = command,
	};

	g_ptr_array_add(cases, unpacked.subject);

	Grid *grid = matrix_run(workspace, &request, error);
	if (grid)
		disclaim_measured(unpacked.subject, grid);
	return grid;
}
