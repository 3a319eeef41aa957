#include "search/search.h"

#include "search/ask.h"
#include "search/evidence/line.h"
#include "search/findings.h"
#include "search/packages/changes.h"
#include "search/plan.h"

#include <math.h>

/* Enough for a fault that shows in one run of four; a limit, so that every search ends. */
enum {
	DEFAULT_MAX_RUNS = 500
};

static GHashTable *table_of(void *free_value)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

static Mix *intern_end(Search *search, const Manifest *manifest, const char *label)
{
	Mix *end = pool_intern(search->pool, manifest);

	if (!end->label)
		end->label = g_strdup(label);
	return end;
}

Search *search_new(const SearchOptions *options)
{
	Search *search = g_new0(Search, 1);

	search->options = *options;
	search->options.width = MAX(options->width, 1);
	if (options->max_runs == 0)
		search->options.max_runs = DEFAULT_MAX_RUNS;

	search->pool = pool_new();
	search->bad = intern_end(search, options->bad, options->seeks_fix ? "broken" : "bad");
	if (options->good)
		search->good =
			intern_end(search, options->good, options->seeks_fix ? "fixed" : "good");

	search->inquiries = g_ptr_array_new_with_free_func((GDestroyNotify)inquiry_free);
	search->remembered = table_of(NULL);
	search->open = g_ptr_array_new();
	search->changes = table_of(changes_free);
	search->lines = table_of(line_free);
	search->edges = table_of(edge_free);
	search->numbered = g_ptr_array_new();
	search->trials = g_ptr_array_new_with_free_func((GDestroyNotify)trial_free);
	return search;
}

void search_free(Search *search)
{
	if (!search)
		return;
	g_free(search->impasse);
	findings_free(search->findings);
	g_ptr_array_unref(search->trials);
	g_ptr_array_unref(search->numbered);
	g_hash_table_unref(search->edges);
	g_hash_table_unref(search->lines);
	g_hash_table_unref(search->changes);
	g_ptr_array_unref(search->open);
	g_hash_table_unref(search->remembered);
	g_ptr_array_unref(search->inquiries);
	pool_free(search->pool);
	g_free(search);
}

GPtrArray *search_next(Search *search)
{
	if (search->open->len == 0) {
		findings_free(search->findings);
		search->findings = findings_new();
		search->out_of_runs = FALSE;
		g_clear_pointer(&search->impasse, g_free);
		plan_bisection(search);
		if (search->impasse)
			g_ptr_array_set_size(search->open, 0);
	}
	return g_ptr_array_copy(search->open, NULL, NULL);
}

static Inquiry *close_inquiry(Search *search, const Request *request)
{
	Inquiry *inquiry = (Inquiry *)request;

	g_assert(!inquiry->answered);
	inquiry->answered = TRUE;
	g_ptr_array_remove(search->open, inquiry);
	return inquiry;
}

const Trial *search_answer_run(Search *search, const Request *request, const Outcome *outcome)
{
	Mix *mix = close_inquiry(search, request)->mix;
	Trial *trial = g_new0(Trial, 1);
	Pair narrowest = search->narrowest;
	Question timing;

	g_ptr_array_add(mix->outcomes[request->script], outcome_ref(outcome));
	search->runs += outcome->started;

	question_init(&timing, search, search->good, search->bad);
	trial->environment = mix->number;
	trial->label = g_strdup(mix->label);
	trial->purpose = request->purpose;
	trial->script = request->script;
	trial->outcome = outcome_ref(outcome);
	trial->slow = request->script == SCRIPT_FAILING && outcome->status == STATUS_PASS &&
		      judge_signature(&timing, outcome);
	trial->suspects = narrowest.before ? mix_distance(narrowest.before, narrowest.after) : 0;
	g_ptr_array_add(search->trials, trial);
	return trial;
}

void search_recall_run(Search *search, const Request *request, const Outcome *outcome)
{
	Mix *mix = ((const Inquiry *)request)->mix;

	search_answer_run(search, request, outcome);
	mix->recalled = mix->outcomes[SCRIPT_FAILING]->len;
}

void search_answer_releases(Search *search, const Request *request, GPtrArray *releases)
{
	close_inquiry(search, request)->releases = g_ptr_array_ref(releases);
}

void search_answer_manifest(Search *search, const Request *request, const Manifest *manifest,
			    const char *reason)
{
	Inquiry *inquiry = close_inquiry(search, request);

	if (!manifest) {
		inquiry->refusal = g_strdup(reason ? reason : "it cannot be resolved");
		return;
	}
	inquiry->manifest = manifest_ref(manifest);
	inquiry->mix = pool_intern(search->pool, manifest);
	if (request->kind == REQUEST_WAYPOINT && !inquiry->mix->label)
		inquiry->mix->label = g_strdup(manifest->description);
}

void search_stop(Search *search)
{
	search->stopped = TRUE;
	for (guint i = search->open->len; i > 0; i--) {
		if (((const Request *)search->open->pdata[i - 1])->kind == REQUEST_RUN)
			g_ptr_array_remove_index(search->open, i - 1);
	}
}

GPtrArray *search_list_runs(const Search *search)
{
	GPtrArray *runs = g_ptr_array_new();

	for (guint i = 0; i < search->inquiries->len; i++) {
		Inquiry *inquiry = search->inquiries->pdata[i];

		if (inquiry->request.kind == REQUEST_RUN)
			g_ptr_array_add(runs, &inquiry->request);
	}
	return runs;
}

const GPtrArray *search_trials(const Search *search)
{
	return search->trials;
}

guint search_runs_left(const Search *search)
{
	return (guint)lround(search->runs_left);
}
