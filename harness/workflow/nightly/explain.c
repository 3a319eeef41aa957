#include "workflow/nightly/steps.h"

#include "base/error.h"
#include "base/file.h"
#include "base/git/git.h"
#include "report/phrase.h"
#include "workflow/bisect/bisect.h"
#include "workflow/command_line.h"
#include "workflow/nightly/causes.h"
#include "workflow/nightly/lost_pins.h"
#include "workflow/nightly/suite.h"

#define ENDS_FOLDER STORE_FOLDER "/manifests"
#define SHORT_ID 12
#define OUT_OF_TIME "the time for bisecting ran out; the next night continues it"
#define GOOD_FAILED \
	"its last good environment failed too while bisecting; the next night tries again"

/* A failure of a script or a test, with the nights that matter to it. */
typedef struct {
	NightlyCell *cell;
	NightResult *result;
	gint64 judged;
	gint64 passed;
	gint64 broke;
	gboolean control_passed;
	gboolean was_sought; /* tonight */
} Failure;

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

/* Prefers a commit, which works in every clone, to a file that only this folder has. */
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

static gboolean load_end(const Nightly *nightly, const NightlyTrack *track, gint64 night, End *end,
			 GError **error)
{
	g_auto(NightSighting) sighting = { 0 };

	if (!store_find_resolution(nightly->store, track->record->name, night, &sighting, error))
		return FALSE;
	end->manifest = nightly_read_manifest(track, &sighting, error);
	return end->manifest && name_end(track->definition, sighting.started, end, error);
}

/* A bisection that goes on keeps the bad end with which it began. */
static gboolean load_ends(const Nightly *nightly, const Failure *failure, End *good, End *bad,
			  GError **error)
{
	const NightlyTrack *track = failure->cell->track;

	if (!load_end(nightly, track, failure->passed, good, error))
		return FALSE;
	if (failure->result->state == NIGHT_STILL_FAILING)
		return load_end(nightly, track, failure->broke, bad, error);
	bad->manifest = manifest_ref(failure->cell->planned.manifest);
	return name_end(track->definition, nightly->night->started, bad, error);
}

static char *case_argument(const NightlyCell *cell)
{
	const char *script = cell->result->path;

	return cell->planned.subject->folder ? g_path_get_dirname(script) : g_strdup(script);
}

static Bisection *bisect(const Nightly *nightly, const Failure *failure, const End *good,
			 const End *bad, gint64 deadline, GError **error)
{
	const NightlyCell *cell = failure->cell;
	const BuildOptions *build = cell->track->running->options;
	const NightResult *result = failure->result;
	g_autofree char *path = case_argument(cell);
	const BisectRequest request = {
		.good = good->argument,
		.bad = bad->argument,
		.subject = path,
		.twin = result->script == SCRIPT_TWIN,
		.prereleases = cell->track->definition->prereleases,
		.index = build->index,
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
	options.names_index = cell->track->definition->index.index_url != NULL;
	/* A night that was killed may have begun it. */
	options.resume = result->bisection || (result->state == NIGHT_NEW && cell->recalled);
	return bisect_run(cell->track->running, &options, error);
}

/*
 * For ends with a pin that no index has any more. If another build would replace that pin, we do
 * not bisect, since the replacement could hide the cause. If the pin is just left out we do, and
 * blame its absence if the good end then fails.
 */
static Bisection *bisect_unless_lost(const Nightly *nightly, const Failure *failure,
				     const End *good, const End *bad, gint64 deadline,
				     GError **error)
{
	const NightlyTrack *track = failure->cell->track;
	Resolver *resolver = track->running->resolver;
	g_autoptr(Bisection) found = NULL;
	LostPin lost = { 0 };

	if (!nightly_find_lost_pin(resolver, good->manifest, track->manifest, &lost, error) ||
	    !nightly_find_lost_pin(resolver, bad->manifest, track->manifest, &lost, error))
		return NULL;
	if (!lost.has_stand_in) {
		found = bisect(nightly, failure, good, bad, deadline, error);
		if (!found || !lost.pin || found->verdict != VERDICT_GOOD_FAILS)
			return g_steal_pointer(&found);
	}

	g_autofree char *why = nightly_describe_lost_pin(&lost);
	error_unavailable(error, "%s", why);
	return NULL;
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

/*
 * The good end failed while bisecting. If it passed earlier tonight, the failure is still a
 * regression, and the next night seeks its cause.
 */
static void conclude_outage(const Failure *failure)
{
	NightResult *result = failure->result;

	/* Its journal holds the outage's failures, so it is not resumed. */
	result->bisection = 0;
	if (result->state == NIGHT_NEW && !failure->control_passed)
		nightly_call_outage(result, NULL);
	else
		leave_unexplained(result, GOOD_FAILED, TRUE);
}

static gboolean lists(GPtrArray *tests, const char *id)
{
	return id && g_ptr_array_find_with_equal_func(tests, id, g_str_equal, NULL);
}

static const char *find_reason(const Bisection *found, const char *test)
{
	for (guint i = 0; i < found->unexplained->len; i++) {
		const Unexplained *group = found->unexplained->pdata[i];

		if (lists(group->tests, test))
			return group->reason;
	}
	return found->reason ? found->reason : "it did not fail again while bisecting";
}

static void conclude(Night *night, const Failure *failure, const Bisection *found, gint64 deadline)
{
	NightResult *result = failure->result;
	gboolean out_of_time = found->cut_short && is_past(deadline);

	if (found->verdict == VERDICT_GOOD_FAILS || lists(found->already_failing, result->test)) {
		conclude_outage(failure);
		return;
	}
	result->bisection = found->id;
	nightly_take_causes(night, result, found);
	leave_unexplained(result, out_of_time ? OUT_OF_TIME : find_reason(found, result->test),
			  found->cut_short);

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

/* One bisection for all of `alike`, an array of Failure that have the same ends. */
static gboolean seek_cause(Nightly *nightly, const GPtrArray *alike, gint64 deadline,
			   GError **error)
{
	const Failure *first = alike->pdata[0];
	g_autoptr(GError) problem = NULL;
	g_auto(End) good = { 0 };
	g_auto(End) bad = { 0 };

	if (!load_ends(nightly, first, &good, &bad, error))
		return FALSE;

	g_autoptr(Bisection) found =
		is_past(deadline)
			? NULL
			: bisect_unless_lost(nightly, first, &good, &bad, deadline, &problem);
	/* A release that has left the index since it passed is no reason to lose the night. */
	gboolean is_final = g_error_matches(problem, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT) ||
			    g_error_matches(problem, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE);

	for (guint i = 0; i < alike->len; i++) {
		const Failure *failure = alike->pdata[i];

		if (found)
			conclude(nightly->night, failure, found, deadline);
		else
			leave_unexplained(failure->result, problem ? problem->message : OUT_OF_TIME,
					  !is_final);
	}
	return !problem || is_final ||
	       nightly_note_problem(nightly, first->cell->track, problem, error);
}

static char *identify(gint64 night, const char *name, const NightResult *result)
{
	return g_strdup_printf("%" G_GINT64_FORMAT "\n%s\n%s\n%s", night, result->track->name, name,
			       result->test ? result->test : "");
}

/* The earlier nights that were loaded. */
typedef struct {
	GHashTable *nights;  /* Night, by its id */
	GHashTable *results; /* those of theirs that failed, by identify() */
} Past;

static gboolean load_night(const Nightly *nightly, const Past *past, gint64 id, GError **error)
{
	if (g_hash_table_contains(past->nights, &id))
		return TRUE;

	Night *night = store_load_night(nightly->store, id, error);
	if (!night)
		return FALSE;
	g_hash_table_insert(past->nights, &night->id, night);
	for (guint i = 0; i < night->results->len; i++) {
		NightResult *result = night->results->pdata[i];

		if (result->state != NIGHT_PASSING)
			g_hash_table_insert(past->results, identify(id, result->name, result),
					    result);
	}
	return TRUE;
}

static gboolean carry_over(Nightly *nightly, const GArray *failures, GError **error)
{
	g_autoptr(GHashTable) nights = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
							     (GDestroyNotify)night_free);
	g_autoptr(GHashTable) results =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const Past past = { nights, results };

	for (guint i = 0; i < failures->len; i++) {
		const Failure *failure = &g_array_index(failures, Failure, i);
		NightResult *result = failure->result;

		if (result->state == NIGHT_NEW)
			result->since = nightly->night->started;
		if (result->state == NIGHT_NEW || !result->since)
			continue;
		if (!load_night(nightly, &past, failure->judged, error))
			return FALSE;

		g_autofree char *key =
			identify(failure->judged, failure->cell->planned.subject->name, result);
		const NightResult *earlier = g_hash_table_lookup(results, key);

		if (earlier)
			nightly_inherit_causes(nightly->night, result, earlier);
	}
	return TRUE;
}

static void add_if_failing(GArray *failures, Failure failure)
{
	if (failure.result->state == NIGHT_NEW || failure.result->state == NIGHT_STILL_FAILING)
		g_array_append_val(failures, failure);
}

static void add_failures(GArray *failures, NightlyCell *cell)
{
	const NightlyScript *runs = &cell->scripts[cell->result->script];
	const Outcome *control = runs->control.outcome;

	add_if_failing(failures,
		       (Failure){ cell, cell->result, runs->history.judged.night,
				  runs->history.passed.night, runs->history.broke.night,
				  .control_passed = control && control->status == STATUS_PASS });
	for (guint i = 0; cell->suite && i < cell->suite->tests->len; i++) {
		const NightlyTest *test = cell->suite->tests->pdata[i];
		const TestHistory *history = test->history;

		add_if_failing(failures,
			       (Failure){ cell, test->result, history->judged, history->passed,
					  history->broke, .control_passed = test->control_passed });
	}
}

static gboolean is_mystery(const Failure *failure, NightState state)
{
	const NightResult *result = failure->result;

	if (result->state != state || failure->was_sought)
		return FALSE;
	return state == NIGHT_NEW ? !result->known && failure->passed : result->pending;
}

static gboolean have_same_ends(const Failure *a, const Failure *b)
{
	return a->cell == b->cell && a->passed == b->passed &&
	       (a->result->state == NIGHT_NEW || a->broke == b->broke);
}

static gboolean seek_causes(Nightly *nightly, GArray *failures, NightState state, gint64 deadline,
			    GError **error)
{
	for (guint i = 0; i < failures->len; i++) {
		const Failure *first = &g_array_index(failures, Failure, i);

		if (!is_mystery(first, state))
			continue;

		g_autoptr(GPtrArray) alike = g_ptr_array_new();
		for (guint j = i; j < failures->len; j++) {
			Failure *other = &g_array_index(failures, Failure, j);

			if (is_mystery(other, state) && have_same_ends(first, other)) {
				other->was_sought = TRUE;
				g_ptr_array_add(alike, other);
			}
		}
		if (!seek_cause(nightly, alike, deadline, error))
			return FALSE;
	}
	return TRUE;
}

gboolean nightly_explain(Nightly *nightly, GError **error)
{
	g_autoptr(GArray) failures = g_array_new(FALSE, FALSE, sizeof(Failure));
	gint64 deadline =
		g_get_monotonic_time() + (gint64)(nightly->options->budget * G_USEC_PER_SEC);

	for (guint i = 0; i < nightly->cells->len; i++)
		add_failures(failures, nightly->cells->pdata[i]);

	/* Tonight's come first, so that an old one which never ends cannot take all the time. */
	return carry_over(nightly, failures, error) &&
	       seek_causes(nightly, failures, NIGHT_NEW, deadline, error) &&
	       seek_causes(nightly, failures, NIGHT_STILL_FAILING, deadline, error) &&
	       nightly_go_upstream(nightly, deadline, error);
}
