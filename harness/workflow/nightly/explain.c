#include "workflow/nightly/steps.h"

#include "base/error.h"
#include "base/file.h"
#include "base/git/git.h"
#include "report/phrase.h"
#include "workflow/bisect/bisect.h"
#include "workflow/command_line.h"
#include "workflow/nightly/causes.h"

#define ENDS_FOLDER ".lastgood/manifests"
#define SHORT_ID 12
#define OUT_OF_TIME "the time for bisecting ran out; the next night goes on with it"
#define GOOD_FAILED \
	"its last good environment failed too while bisecting; the next night tries again"

/* Of a bisection. */
typedef struct {
	Manifest *manifest;
	char *label;
	char *argument; /* an ENV that will always mean this manifest */
} End;

static void end_clear(End *end)
{
	manifest_unref(end->manifest);
	g_free(end->label);
	g_free(end->argument);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(End, end_clear)

/* A commit serves in every clone, and so comes before a file that only this folder has. */
static gboolean name_end(const Track *track, gint64 when, End *end, GError **error)
{
	g_autofree char *text = track_manifest_text(track, end->manifest);
	g_autofree char *commit = git_file_find(track->manifest_path, text);
	g_autofree char *hash = manifest_hash(end->manifest);
	g_autofree char *time = phrase_time(when);

	end->label = g_strdup_printf("%s of %s", track->name, time);
	if (commit) {
		end->argument =
			g_strdup_printf("%.*s:./%s", SHORT_ID, commit, track->manifest_path);
		return TRUE;
	}
	end->argument = g_strdup_printf(ENDS_FOLDER "/%s-%.*s.json", track->name, SHORT_ID, hash);
	return file_write(end->argument, text, -1, error);
}

static gboolean load_end(const Nightly *nightly, const Track *track, const NightSighting *sighting,
			 End *end, GError **error)
{
	end->manifest = nightly_read_manifest(nightly, sighting, error);
	return end->manifest && name_end(track, sighting->started, end, error);
}

/* A bisection that goes on keeps the bad end with which it began. */
static gboolean load_ends(const Nightly *nightly, const NightlyCell *cell, End *good, End *bad,
			  GError **error)
{
	const ScriptHistory *history = &cell->scripts[cell->result->script].history;
	const Track *track = cell->track->definition;

	if (!load_end(nightly, track, &history->passed, good, error))
		return FALSE;
	if (cell->result->state == NIGHT_STILL_FAILING)
		return load_end(nightly, track, &history->broke, bad, error);
	bad->manifest = manifest_ref(cell->planned.manifest);
	return name_end(track, nightly->night->started, bad, error);
}

static char *case_argument(const NightlyCell *cell)
{
	const char *script = cell->result->path;

	return cell->planned.subject->folder ? g_path_get_dirname(script) : g_strdup(script);
}

static Bisection *bisect(const Nightly *nightly, const NightlyCell *cell, const End *good,
			 const End *bad, gint64 deadline, GError **error)
{
	const BuildOptions *build = nightly->workspace->options;
	const NightResult *result = cell->result;
	g_autofree char *path = case_argument(cell);
	const BisectRequest request = {
		.good = good->argument,
		.bad = bad->argument,
		.subject = path,
		.twin = result->script == SCRIPT_TWIN,
		.index_url = build->index_url,
		.timeout = build->timeout,
		.without_isolation = build->without_isolation,
	};
	g_autoptr(Case) subject = bisect_load_case(&request, error);

	if (!subject)
		return NULL;

	g_auto(GStrv) arguments = bisect_request_to_arguments(&request);
	g_autofree char *command = command_line_quote(arguments);
	g_autoptr(GPtrArray) favourites = nightly_list_culprits(nightly->night);
	BisectOptions options = bisect_options_for(&request, subject, command);

	options.good = good->label;
	options.bad = bad->label;
	options.good_manifest = good->manifest;
	options.bad_manifest = bad->manifest;
	options.deadline = deadline;
	options.favourites = favourites;
	/* A night that was killed may have begun it. */
	options.resume = result->bisection || (result->state == NIGHT_NEW && cell->recalled);
	return bisect_run(nightly->workspace, &options, error);
}

static void leave_unexplained(NightResult *result, const char *why, gboolean pending)
{
	g_free(result->unexplained);
	result->unexplained = result->causes->len == 0 ? g_strdup(why) : NULL;
	result->pending = pending;
}

static gboolean is_past(gint64 deadline)
{
	return g_get_monotonic_time() >= deadline;
}

static gboolean control_passed(const NightlyCell *cell)
{
	const Outcome *control = cell->scripts[cell->result->script].control.outcome;

	return control && control->status == STATUS_PASS;
}

/* Where the night has seen both ends for itself, the outage came later and puts off the cause. */
static void conclude_outage(const NightlyCell *cell)
{
	NightResult *result = cell->result;

	/* Its journal holds the outage's failures, so it is not resumed. */
	result->bisection = 0;
	if (result->state == NIGHT_NEW && !control_passed(cell))
		nightly_call_outage(result, NULL);
	else
		leave_unexplained(result, GOOD_FAILED, TRUE);
}

static void conclude(Night *night, const NightlyCell *cell, const Bisection *found, gint64 deadline)
{
	NightResult *result = cell->result;
	gboolean out_of_time = found->cut_short && is_past(deadline);

	if (found->verdict == VERDICT_GOOD_FAILS) {
		conclude_outage(cell);
		return;
	}
	result->bisection = found->id;
	nightly_take_causes(night, result, found);
	leave_unexplained(result, out_of_time ? OUT_OF_TIME : found->reason, found->cut_short);

	/* It passed in the very environment in which it had just failed. */
	gboolean passed =
		found->verdict == VERDICT_FLAKY || found->verdict == VERDICT_NOT_REPRODUCED;
	if (passed && !out_of_time && result->state == NIGHT_NEW) {
		result->state = NIGHT_FLAKY;
		result->regression = FALSE;
		result->since = 0;
		g_free(result->detail);
		result->detail = g_steal_pointer(&result->unexplained);
	}
}

static gboolean seek_cause(Nightly *nightly, NightlyCell *cell, gint64 deadline, GError **error)
{
	NightResult *result = cell->result;
	g_autoptr(GError) problem = NULL;
	g_auto(End) good = { 0 };
	g_auto(End) bad = { 0 };

	if (!load_ends(nightly, cell, &good, &bad, error))
		return FALSE;
	if (is_past(deadline)) {
		leave_unexplained(result, OUT_OF_TIME, TRUE);
		return TRUE;
	}

	g_autoptr(Bisection) found = bisect(nightly, cell, &good, &bad, deadline, &problem);
	if (found) {
		conclude(nightly->night, cell, found, deadline);
		return TRUE;
	}

	/* A release that has left the index since it passed is no reason to lose the night. */
	gboolean is_final = g_error_matches(problem, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT) ||
			    g_error_matches(problem, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE);

	leave_unexplained(result, problem->message, !is_final);
	return is_final || nightly_note_problem(nightly, cell->track, problem, error);
}

/* `nights` keeps each Night that was loaded, by its id. */
static gboolean inherit(Nightly *nightly, NightlyCell *cell, GHashTable *nights, GError **error)
{
	gint64 id = cell->scripts[cell->result->script].history.judged.night;
	Night *night = g_hash_table_lookup(nights, &id);

	if (!night) {
		night = store_load_night(nightly->store, id, error);
		if (!night)
			return FALSE;
		g_hash_table_insert(nights, &night->id, night);
	}
	for (guint i = 0; i < night->results->len; i++) {
		const NightResult *earlier = night->results->pdata[i];

		if (g_str_equal(earlier->name, cell->planned.subject->name) &&
		    g_str_equal(earlier->track->name, cell->track->record->name))
			nightly_inherit_causes(nightly->night, cell->result, earlier);
	}
	return TRUE;
}

static gboolean carry_over(Nightly *nightly, GError **error)
{
	g_autoptr(GHashTable) nights = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
							     (GDestroyNotify)night_free);

	for (guint i = 0; i < nightly->cells->len; i++) {
		NightlyCell *cell = nightly->cells->pdata[i];
		NightResult *result = cell->result;

		if (result->state == NIGHT_NEW)
			result->since = nightly->night->started;
		if (result->state == NIGHT_STILL_FAILING && result->since &&
		    !inherit(nightly, cell, nights, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean is_new_mystery(const NightlyCell *cell)
{
	const NightResult *result = cell->result;

	return result->state == NIGHT_NEW && !result->known &&
	       cell->scripts[result->script].history.passed.night;
}

gboolean nightly_explain(Nightly *nightly, GError **error)
{
	const GPtrArray *cells = nightly->cells;
	gint64 deadline =
		g_get_monotonic_time() + (gint64)(nightly->options->budget * G_USEC_PER_SEC);

	if (!carry_over(nightly, error))
		return FALSE;

	/* Tonight's come first, so that an old one which never ends cannot take all the time. */
	for (guint i = 0; i < cells->len; i++) {
		NightlyCell *cell = cells->pdata[i];

		if (is_new_mystery(cell) && !seek_cause(nightly, cell, deadline, error))
			return FALSE;
	}
	for (guint i = 0; i < cells->len; i++) {
		NightlyCell *cell = cells->pdata[i];
		gboolean goes_on =
			cell->result->state == NIGHT_STILL_FAILING && cell->result->pending;

		if (goes_on && !seek_cause(nightly, cell, deadline, error))
			return FALSE;
	}
	return TRUE;
}
