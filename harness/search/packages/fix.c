#include "search/packages/fix.h"

#include "model/same_failure.h"
#include "search/ask.h"
#include "search/evidence/confirm.h"
#include "search/packages/releases.h"

/* NULL while it waits. */
static Line *later_releases(const Question *question, const Edge *edge, const Package *current)
{
	Search *search = question->search;
	/* A fix must make the bad end itself pass, unless other causes would hide that. */
	Candidate *start = search->findings->causes->len == 1 ? question->bad : edge->pair.after;
	g_autofree char *key = g_strdup_printf("later %u %u", start->serial, edge->lead);
	ReleaseLine *line = release_line_recall(search, key, PURPOSE_FIX);
	g_autoptr(GPtrArray) later = NULL;

	if (line->pins->len > 0)
		return &line->line;
	if (releases_between(search, edge->lead, current, NULL, &later) == STEP_WAITING)
		return NULL;

	line->id = edge->lead;
	line->moves = (Pair){ start, question->bad };
	line->line.open_ended = TRUE;
	line->line.runs_afterwards = 3;
	release_line_add(line, start, NULL, 0);
	for (guint i = 0; i < later->len; i++) {
		const Release *release = later->pdata[i];

		release_line_add(line, NULL, releases_pin(current, release->version), 1);
	}
	/* As likely as not there is no fix, which puts the newest release first. */
	release_line_add(line, NULL, NULL, MAX(later->len, 1));
	return &line->line;
}

static Step find_later_fix(const Question *regression, Edge *edge)
{
	const Package *last_good = mix_pin(edge->pair.before, edge->lead);
	const Package *current = mix_pin(regression->bad, edge->lead);
	Question question = *regression;
	Bracket bracket;
	double confidence;

	if (!releases_exist(last_good, current) || package_compare_releases(current, last_good) < 0)
		return STEP_DONE;

	question.seeks_fix = TRUE;
	Line *line = later_releases(&question, edge, current);
	if (!line || line_search(&question, line, &bracket) == STEP_WAITING)
		return STEP_WAITING;

	Pair pair = line_pair(line, bracket);
	if (!pair.after)
		return STEP_DONE;
	if (confirm_pair(&question, pair, CLAIM_LATER_FIX, &confidence) == STEP_WAITING)
		return STEP_WAITING;
	edge->first_fixed = mix_pin(pair.after, edge->lead);
	return STEP_DONE;
}

Step fix_find(Finding *finding)
{
	for (guint i = 0; i < finding->edges->len; i++) {
		if (find_later_fix(&finding->question, finding->edges->pdata[i]) == STEP_WAITING)
			return STEP_WAITING;
	}
	return STEP_DONE;
}

gboolean fix_same_stage(const Outcome *a, const Outcome *b)
{
	if (a->status != STATUS_FAIL || b->status != STATUS_FAIL)
		return a->status == b->status;
	return (outcome_crashed(a) && outcome_crashed(b)) || same_failure(a, b);
}

static gboolean is_untried(const Point *point)
{
	return !point->refusal &&
	       (!point->candidate || candidate_count(point->candidate, SCRIPT_FAILING) == 0);
}

/* Runs the untried point nearest the middle of two others, if there is one. */
static Step halve(Search *search, Line *line, Bracket gap)
{
	for (;;) {
		guint twice_middle = gap.before + gap.after;
		guint best = 0;

		for (guint i = gap.before + 1; i < gap.after; i++) {
			if (is_untried(line_point(line, i)) && (!best || best + i < twice_middle))
				best = i;
		}
		if (!best)
			return STEP_DONE;
		if (line_make_point(search, line, best) == STEP_WAITING)
			return STEP_WAITING;
		if (is_untried(line_point(line, best)))
			return ask_run(search, line_point(line, best)->candidate, SCRIPT_FAILING,
				       PURPOSE_RELEASES);
	}
}

static Step map_line(const Question *question, Line *line)
{
	const Outcome *previous = NULL;
	guint previous_index = 0;

	for (guint i = 0; i < line->points->len; i++) {
		const Candidate *mix = line_point(line, i)->candidate;

		if (!mix || judge_tally(question, mix).failures == 0)
			continue;

		const Outcome *failure = judge_typical_failure(question, mix);
		if (previous && !fix_same_stage(previous, failure) &&
		    halve(question->search, line, (Bracket){ previous_index, i }) == STEP_WAITING)
			return STEP_WAITING;
		previous = failure;
		previous_index = i;
	}
	return STEP_DONE;
}

Step fix_map_stages(const Finding *finding)
{
	const Edge *edge = finding->edges->pdata[0];

	for (guint i = 0; i < edge->searched->len; i++) {
		ReleaseLine *line = edge->searched->pdata[i];

		if (line->id == edge->lead &&
		    map_line(&finding->question, &line->line) == STEP_WAITING)
			return STEP_WAITING;
	}
	return STEP_DONE;
}
