/* Copies a search by giving a new one the same answers, to see what it would ask next. */
#include "search/search.h"

#include "search/findings.h"

/* The same answers lead to the same numbers for environments. FALSE if it is still open. */
static gboolean copy_run(const Search *original, Search *copy, const Request *request)
{
	for (guint i = 0; i < original->queries->len; i++) {
		const Query *known = original->queries->pdata[i];

		if (!known->run.outcome || known->request.environment != request->environment ||
		    known->request.script != request->script ||
		    known->request.repeat != request->repeat)
			continue;
		if (known->run.recalled)
			search_recall_run(copy, request, known->run.outcome);
		else
			search_answer_run(copy, request, known->run.outcome);
		return TRUE;
	}
	return FALSE;
}

static gboolean copy_lookup(const Search *original, Search *copy, const Request *request)
{
	const Query *known =
		g_hash_table_lookup(original->remembered, ((const Query *)request)->key);

	if (!known || !known->answered)
		return FALSE;
	if (request->kind == REQUEST_RELEASES)
		search_answer_list(copy, request, known->list);
	else
		search_answer_manifest(copy, request, known->manifest, known->refusal);
	return TRUE;
}

static Search *copy_search(const Search *original)
{
	Search *copy = search_new(&original->options);

	for (gboolean progressed = TRUE; progressed;) {
		g_autoptr(GPtrArray) requests = search_next(copy);

		progressed = FALSE;
		for (guint i = 0; i < requests->len; i++) {
			const Request *request = requests->pdata[i];

			progressed |= request->kind == REQUEST_RUN
					      ? copy_run(original, copy, request)
					      : copy_lookup(original, copy, request);
		}
	}
	return copy;
}

static void add_future(GPtrArray *futures, const Search *original, const Request *running,
		       const Outcome *outcome)
{
	g_autoptr(Search) copy = copy_search(original);

	for (guint i = 0; i < copy->open->len; i++) {
		const Request *request = copy->open->pdata[i];

		if (request->kind == REQUEST_RUN && request->script == running->script &&
		    request->environment == running->environment) {
			search_answer_run(copy, request, outcome);
			g_ptr_array_add(futures, g_steal_pointer(&copy));
			return;
		}
	}
}

GPtrArray *search_predict(const Search *search, const Request *running)
{
	const Findings *findings = search->findings;
	const Run *earlier =
		candidate_last_run(((const Query *)running)->run.candidate, running->script);
	GPtrArray *futures = g_ptr_array_new_with_free_func((GDestroyNotify)search_free);

	/* A suite can end in too many ways. */
	if (search->options.by_test)
		return futures;
	if (earlier) {
		add_future(futures, search, running, earlier->outcome);
		return futures;
	}

	g_autoptr(Outcome) pass = outcome_new(STATUS_PASS);
	add_future(futures, search, running, pass);

	const Question any_failure = { .search = (Search *)search };
	const Candidate *bad = findings->remedy ? findings->remedy : search->bad;
	const Outcome *failure = judge_typical_failure(&any_failure, bad);
	if (failure && running->script == SCRIPT_FAILING)
		add_future(futures, search, running, failure);
	return futures;
}
