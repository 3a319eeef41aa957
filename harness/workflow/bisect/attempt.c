#include "workflow/bisect/attempt.h"

#include "base/error.h"
#include "formats/records/target_file.h"
#include "model/tests.h"
#include "report/notes.h"
#include "workflow/bisect/driver.h"
#include "workflow/bisect/lookups.h"
#include "workflow/case/inputs.h"

#define NEWEST_LABEL "the newest releases"

void attempt_free(Attempt *attempt)
{
	if (!attempt)
		return;
	search_free(attempt->search);
	g_strfreev(attempt->hints);
	g_free(attempt->target);
	g_free(attempt->target_title);
	g_free(attempt);
}

static Search *start_search(const Attempt *attempt)
{
	const Ends *ends = attempt->ends;
	const BisectOptions *options = ends->options;
	SearchOptions search = {
		.good = ends->good,
		.bad = ends->bad,
		.waypoints = ends_count_waypoints(ends),
		.seeks_fix = options->seeks_fix,
		.map_stages = options->map_stages,
		.find_fix = options->find_fix,
		.prereleases = options->prereleases,
		.has_twin = options->subject->scripts[SCRIPT_TWIN] && !attempt->mode.manual,
		.judges_builds = bisect_judges_builds(options),
		.installs_only = options->installs_only,
		.from_dates = ends_are_dates(ends),
		.by_test = attempt->by_test,
		.always_whole = options->junit_file != NULL,
		.measure = options->measure,
		.hints = (const char *const *)attempt->hints,
		.favourites = options->favourites,
		.unswappable = ends->unswappable,
		.dry_run = options->dry_run,
		.impatient = ends->narrowed,
		.width = attempt->mode.manual ? 1 : driver_width(ends->workspace, options),
	};

	if (!attempt->mode.manual)
		search.signature = bisect_sought_signature(options);
	if (options->max_runs > 0)
		search.max_runs = options->max_runs > attempt->mode.runs_spent
					  ? options->max_runs - attempt->mode.runs_spent
					  : 1;
	return search_new(&search);
}

/*
 * Tells the index which pins the ends have, since ends read from the journal never went through it.
 */
static gboolean note_ends(const Ends *ends, GError **error)
{
	Tools *tools = ends->workspace->tools;

	if (!tools_start(tools, error))
		return FALSE;
	index_note_seen(tools_index(tools), ends->bad, FALSE);
	if (ends->good)
		index_note_seen(tools_index(tools), ends->good, FALSE);
	return TRUE;
}

/* The other ways to judge are all about the command as a whole. */
static gboolean judges_by_test(const BisectOptions *options)
{
	if (options->junit_file)
		return TRUE;
	return command_is_pytest((const char *const *)options->subject->command) &&
	       !options->subject->pattern && !options->seeks_fix &&
	       options->measure.kind == MEASURE_NONE;
}

Attempt *attempt_begin(Ends *ends, AttemptMode mode, GError **error)
{
	g_autoptr(Target) target = target_load(ends->options->subject->target, error);
	g_autoptr(Attempt) attempt = g_new0(Attempt, 1);

	if (!target)
		return NULL;
	attempt->ends = ends;
	attempt->mode = mode;
	attempt->by_test = !mode.manual && judges_by_test(ends->options);
	attempt->started = g_get_monotonic_time();
	attempt->target = g_strdup(mode.manual ? "manual" : target->name);
	attempt->target_title = g_strdup(mode.manual ? "Run by hand, elsewhere" : target->title);
	attempt->hints = case_inputs_names(ends->options->subject);
	if (!attempt_open_journal(attempt, target, error) ||
	    !ends_prepare(ends, &attempt->journal, mode.narrow, error))
		return NULL;
	if (!note_ends(ends, error))
		return NULL;
	attempt->search = start_search(attempt);
	return g_steal_pointer(&attempt);
}

static RunKey run_key(const Request *request)
{
	return (RunKey){ request->manifest, request->script, request->repeat };
}

/* Answers a run that the journal knows, or else adds it to `open`. */
static gboolean recall_run(Attempt *attempt, const Request *request, GPtrArray *open,
			   GError **error)
{
	g_autoptr(Outcome) outcome = NULL;

	if (request->repeat == 0 && request->script == SCRIPT_FAILING &&
	    !journal_put_environment(&attempt->journal, request->environment, request->manifest,
				     error))
		return FALSE;
	if (!journal_get_run(&attempt->journal, run_key(request), &outcome, error))
		return FALSE;
	if (!outcome) {
		g_ptr_array_add(open, (void *)request);
		return TRUE;
	}
	ends_note_outcome(attempt->ends, outcome);
	search_recall_run(attempt->search, request, outcome);
	attempt->recalled += outcome->started;
	return TRUE;
}

GPtrArray *attempt_advance(Attempt *attempt, GError **error)
{
	g_autoptr(GPtrArray) open = g_ptr_array_new();

	while (open->len == 0) {
		g_autoptr(GPtrArray) requests = search_next(attempt->search);

		if (requests->len == 0)
			break;
		if (!context_check(attempt->ends->workspace->context, error))
			return NULL;
		for (guint i = 0; i < requests->len; i++) {
			const Request *request = requests->pdata[i];
			gboolean handled =
				request->kind == REQUEST_RUN
					? recall_run(attempt, request, open, error)
					: lookups_answer(attempt->ends, &attempt->journal,
							 attempt->search, request, error);

			if (!handled)
				return NULL;
		}
	}
	return g_steal_pointer(&open);
}

gboolean same_environment(const Manifest *a, const Manifest *b)
{
	g_autofree char *first = manifest_hash(a);
	g_autofree char *second = manifest_hash(b);

	return strcmp(first, second) == 0;
}

/*
 * An unreadable output is a result in any trial but the good end, where the command must be wrong.
 */
static gboolean check_output(const Ends *ends, const Request *request, const Outcome *outcome,
			     GError **error)
{
	if (outcome->kind != FAILURE_OUTPUT || !ends->good ||
	    !same_environment(ends->good, request->manifest))
		return TRUE;
	return error_refuse(error,
			    "the %s environment passed, but %s. Use %s a file that every run "
			    "writes, with its path relative to the run's working directory",
			    request->label, outcome->reason,
			    ends->options->junit_file ? "--junit-file" : "--compare stdout, or");
}

const Trial *attempt_answer(Attempt *attempt, const Request *request, const Outcome *outcome,
			    GError **error)
{
	if (!check_output(attempt->ends, request, outcome, error))
		return NULL;

	/* A run that could not start is not recorded, since the user may fix that and resume. */
	gboolean is_void = !outcome->started && outcome->status == STATUS_UNTESTABLE;
	/* The machine that tried to build it may not know what the index had. */
	gboolean stands =
		is_void ? lookups_confirm(attempt->ends, outcome_summary(outcome), error)
			: journal_put_run(&attempt->journal, run_key(request), outcome, error);

	ends_note_outcome(attempt->ends, outcome);
	return stands ? search_answer_run(attempt->search, request, outcome) : NULL;
}

static void add_notes(GPtrArray *notes, const Manifest *end, const char *label)
{
	for (guint i = 0; end && i < end->notes->len; i++) {
		const char *note = end->notes->pdata[i];

		g_ptr_array_add(notes, g_str_has_prefix(note, label)
					       ? g_strdup(note)
					       : g_strdup_printf("%s: %s", label, note));
	}
}

void attempt_warn(const Attempt *attempt)
{
	const Ends *ends = attempt->ends;
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);

	add_notes(notes, ends->good, ends->given_good ? ends->given_good->label : NEWEST_LABEL);
	add_notes(notes, ends->bad, ends->given_bad->label);

	g_autoptr(GPtrArray) caveats = notes_caveats(notes);
	for (guint i = 0; i < caveats->len; i++)
		context_report(ends->workspace->context, PROGRESS_WARNING, "%s",
			       (char *)caveats->pdata[i]);
}

static void name_commit(Bisection *result, const GPtrArray *revisions)
{
	if (!revisions || revisions->len == 0 || result->causes->len == 0)
		return;

	Cause *cause = result->causes->pdata[0];
	if (cause->waypoint < 0 && revisions->len > 1)
		return;

	const Revision *revision = revisions->pdata[MAX(cause->waypoint, 0)];
	cause->commit = g_strdup(revision->commit);
	cause->commit_summary = g_strdup(revision->summary);
}

static char *good_label(const Attempt *attempt, const Bisection *result)
{
	char *date = NULL;

	if (attempt->ends->given_good)
		return g_strdup(attempt->ends->given_good->label);
	if (result->seeks_fix)
		return g_strdup(NEWEST_LABEL);
	if (result->good_waypoint >= 0)
		date = lookups_waypoint_label(&attempt->journal, (guint)result->good_waypoint);
	return date ? date : g_strdup("an earlier date");
}

/* An index that was merely typed is taken to be the one that the user's pip has too. */
static char *quote_places(const Ends *ends)
{
	const IndexOptions *places = &ends->workspace->options->index;

	if (!ends->options->names_index && !index_options_has_extras(places))
		return NULL;
	return index_options_quote(places);
}

Bisection *attempt_result(const Attempt *attempt)
{
	const Ends *ends = attempt->ends;
	Bisection *result = search_result(attempt->search);

	result->id = attempt->journal.id;
	result->narrowed = ends->narrowed;
	result->runs += attempt->mode.runs_spent;
	result->seconds = (double)(g_get_monotonic_time() - attempt->started) / G_USEC_PER_SEC;
	result->case_name = g_strdup(ends->options->subject->name);
	result->target = g_strdup(attempt->target);
	result->target_title = g_strdup(attempt->target_title);
	result->good_label = good_label(attempt, result);
	result->bad_label = g_strdup(ends->given_bad->label);
	result->command = g_strdup(ends->options->command);
	result->pip_options = quote_places(ends);
	name_commit(result, ends->revisions);
	add_notes(result->notes, ends->good, result->good_label);
	add_notes(result->notes, ends->bad, result->bad_label);
	return result;
}
