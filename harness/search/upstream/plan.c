#include "search/upstream/plan.h"

#include "search/ask.h"
#include "search/evidence/confirm.h"
#include "search/evidence/ends.h"
#include "search/evidence/focus.h"
#include "search/evidence/leftovers.h"
#include "search/evidence/obstacles.h"
#include "search/evidence/outage.h"
#include "search/upstream/commits.h"
#include "search/upstream/lines.h"

enum {
	USUAL_RUNS = 14
};

static void name_commit(Upstream *upstream, const Span *span)
{
	const Commit *commit = span_commit(span, span->after);
	WhichRelease wheel;

	laid_share_base(span->pair, &wheel);
	upstream->state = UPSTREAM_COMMIT;
	upstream->commit = g_strdup(commit->id);
	upstream->subject = g_strdup(commit->subject);
	upstream->merge_subject = span->merge ? g_strdup(span->merge->subject) : NULL;
	upstream->alone = wheel == RELEASE_BEFORE;
}

static void name_range(Upstream *upstream, const Span *span)
{
	const Commit *last = span_commit(span, span->after);

	upstream->state = UPSTREAM_RANGE;
	for (guint i = span->before + 1; i <= span->after; i++)
		g_ptr_array_add(upstream->candidates, g_strdup(span_commit(span, i)->id));
	if (span_is_one_commit(span))
		upstream_explain(upstream,
				 "No new commit caused the change. It comes from the absence of "
				 "commit %.8s (%s), which only the other release has",
				 last->id, last->subject);
	else if (upstream->candidates->len == 1)
		upstream_explain(
			upstream,
			"The commit and its parent could not be tested with the same dependencies");
	else
		upstream_explain(upstream, "The commits in between could not be tested");
}

static Step confirm_span(const Question *question, const Span *span)
{
	g_autoptr(GPtrArray) obstacles = obstacles_within(question, span->pair);
	double confidence;

	if (confirm_pair(question, span->pair, CLAIM_CULPRIT, &confidence) == STEP_WAITING)
		return STEP_WAITING;
	if (!span_is_one_commit(span) &&
	    obstacles_confirm(question, span->pair, obstacles) == STEP_WAITING)
		return STEP_WAITING;
	return leftovers_check(question->search, span->pair);
}

/* For a span with some commits in it. */
static Step plan_span(const Question *question, const Span *span)
{
	Upstream *upstream = question->search->findings->upstream;
	Difference difference = { .from = &span_commit(span, span->before)->code,
				  .to = &span_commit(span, span->after)->code };
	Step step = confirm_span(question, span);

	if (step != STEP_DONE)
		return step;
	if (span_is_one_commit(span) && !span_commit(span, span->after)->is_undone)
		name_commit(upstream, span);
	else
		name_range(upstream, span);
	if (!laid_share_base(span->pair, &difference.wheel))
		return STEP_DONE;
	difference.hunks = ask_between(question->search, REQUEST_HUNKS, difference.from->name,
				       difference.to->name);
	return difference.hunks ? lines_of_commits(question, &difference) : STEP_WAITING;
}

/* Whether this search has seen that result itself, so that the case still behaves as it did. */
static gboolean has_seen(const Question *question, Result wanted)
{
	const GPtrArray *history = question->search->history;

	for (guint i = 0; i < history->len; i++) {
		const Run *run = history->pdata[i];

		if (!run->inherited && run->outcome && !run->trial->taken_back &&
		    run->script == SCRIPT_FAILING && judge_result(question, run) == wanted)
			return TRUE;
	}
	return FALSE;
}

static Step plan_wheels(const Question *question)
{
	Search *search = question->search;
	Upstream *upstream = search->findings->upstream;
	const GPtrArray *hunks =
		ask_between(search, REQUEST_HUNKS, CODE_OF_WHEEL_BEFORE, CODE_OF_WHEEL_AFTER);

	if (!hunks || lines_of_wheels(question, hunks) == STEP_WAITING)
		return STEP_WAITING;
	if (upstream->lines->len > 0) {
		upstream->state = UPSTREAM_WHEELS;
		return STEP_DONE;
	}

	/* Before reporting that no file makes the difference, check that the ends still differ. */
	if (hunks->len > 0 && !has_seen(question, RESULT_PASS))
		return judge_run(question, question->good, PURPOSE_CONTROL);
	if (hunks->len > 0 && !has_seen(question, RESULT_FAILURE))
		return judge_run(question, question->bad, PURPOSE_CONTROL);
	return STEP_DONE;
}

static Step plan_below(const Question *question)
{
	Span span = { 0 };

	if (question->search->options.upstream->releases[RELEASE_BEFORE] &&
	    commits_narrow(question, &span) == STEP_WAITING)
		return STEP_WAITING;
	return span.before < span.after ? plan_span(question, &span) : plan_wheels(question);
}

Step plan_upstream(Search *search)
{
	const UpstreamOptions *options = search->options.upstream;
	g_autoptr(GPtrArray) tests = g_ptr_array_new();
	Question *question = &search->findings->first;

	search->findings->upstream = upstream_new();
	search->runs_left = USUAL_RUNS;
	g_ptr_array_add(tests, (char *)options->test);
	search->in_question = search->sample = tests;
	focus_set(search, (Focus){ .test = options->test, .whole = options->in_company });
	if (outage_check(search) == STEP_WAITING && search->open->len > 0)
		return STEP_WAITING;

	question_init(question, search, search->good, search->bad);

	Step step = ends_check(question, search->options.signature);
	return step == STEP_DONE ? plan_below(question) : step;
}

Upstream *search_upstream_result(Search *search)
{
	Upstream *upstream = upstream_ref(search->findings->upstream);
	g_autofree char *stop = ask_tell_stop(search);

	upstream->runs = search->runs;
	for (guint i = 0; i < search->trials->len; i++) {
		const Trial *trial = search->trials->pdata[i];

		if (trial->purpose == PURPOSE_LINES || upstream->runs_for_lines > 0)
			upstream->runs_for_lines += trial->outcome->started;
	}
	upstream->cut_short = stop != NULL;
	if (search->out_of_runs && upstream->state == UPSTREAM_COMMIT)
		upstream_explain(
			upstream,
			"The commit is confirmed, but the search for its lines did not finish");
	if (stop)
		upstream_explain(upstream, "%s", stop);
	return upstream;
}
