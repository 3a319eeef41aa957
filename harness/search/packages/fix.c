#include "search/packages/fix.h"

#include "model/signature.h"
#include "search/ask.h"
#include "search/evidence/confirm.h"
#include "search/packages/releases.h"

/* NULL while it waits. */
static Line *later_releases(const Question *question, const Edge *edge, const Package *current)
{
	Search *search = question->search;
	/* A fix must make the bad end itself pass, unless other causes would hide that. */
	Mix *start = search->findings->causes->len == 1 ? question->bad : edge->pair.after;
	g_autofree char *key = g_strdup_printf("later %u %u", start->id, edge->lead);
	Line *line = line_recall(search, key, PURPOSE_FIX);
	g_autoptr(GPtrArray) later = NULL;

	if (line->points->len > 0)
		return line;
	if (!releases_between(search, edge->lead, current, NULL, &later))
		return NULL;

	line->slot = edge->lead;
	line->moves = (Pair){ start, question->bad };
	line->open_ended = TRUE;
	line->runs_afterwards = 3;
	line_add(line, start, NULL, 0);
	for (guint i = 0; i < later->len; i++) {
		const Release *release = later->pdata[i];

		line_add(line, NULL, releases_pin(current, release->version), 1);
	}
	/* As likely as not there is no fix, which puts the newest release first. */
	line_add(line, NULL, NULL, MAX(later->len, 1));
	return line;
}

static gboolean find_later_fix(const Question *regression, Edge *edge)
{
	const Package *last_good = mix_pin(edge->pair.before, edge->lead);
	const Package *current = mix_pin(regression->bad, edge->lead);
	Question question = *regression;
	Bracket bracket;
	double confidence;

	if (!releases_exist(last_good, current) || package_compare_releases(current, last_good) < 0)
		return TRUE;

	question.seeks_fix = TRUE;
	Line *line = later_releases(&question, edge, current);
	if (!line || !line_search(&question, line, &bracket))
		return FALSE;

	Pair pair = line_pair(line, bracket);
	if (!pair.after)
		return TRUE;
	if (!confirm_pair(&question, pair, CLAIM_LATER_FIX, &confidence))
		return FALSE;
	edge->first_fixed = mix_pin(pair.after, edge->lead);
	return TRUE;
}

gboolean fix_find(Finding *finding)
{
	for (guint i = 0; i < finding->edges->len; i++) {
		if (!find_later_fix(&finding->question, finding->edges->pdata[i]))
			return FALSE;
	}
	return TRUE;
}

gboolean fix_same_stage(const char *a, const char *b)
{
	return signature_matches(a, b) || judge_both_crashes(a, b);
}

static gboolean is_untried(const Point *point)
{
	return !point->refusal && (!point->mix || point->mix->outcomes[SCRIPT_FAILING]->len == 0);
}

/* Runs the untried point nearest the middle of two others, if there is one. */
static gboolean halve(Search *search, Line *line, Bracket gap)
{
	for (;;) {
		guint twice_middle = gap.before + gap.after;
		guint best = 0;

		for (guint i = gap.before + 1; i < gap.after; i++) {
			if (is_untried(line_point(line, i)) && (!best || best + i < twice_middle))
				best = i;
		}
		if (!best)
			return TRUE;
		if (!line_make_point(search, line, best))
			return FALSE;
		if (is_untried(line_point(line, best)))
			return ask_run(search, line_point(line, best)->mix, SCRIPT_FAILING,
				       PURPOSE_RELEASES);
	}
}

static gboolean map_line(const Question *question, Line *line)
{
	const char *previous = NULL;
	guint previous_index = 0;

	for (guint i = 0; i < line->points->len; i++) {
		const Mix *mix = line_point(line, i)->mix;

		if (!mix || judge_tally(question, mix).failures == 0)
			continue;

		const char *signature = judge_obstacle(question, mix);
		if (previous && !fix_same_stage(previous, signature) &&
		    !halve(question->search, line, (Bracket){ previous_index, i }))
			return FALSE;
		previous = signature;
		previous_index = i;
	}
	return TRUE;
}

gboolean fix_map_stages(const Finding *finding)
{
	const Edge *edge = finding->edges->pdata[0];

	for (guint i = 0; i < edge->searched->len; i++) {
		Line *line = edge->searched->pdata[i];

		if (line->slot == edge->lead && !map_line(&finding->question, line))
			return FALSE;
	}
	return TRUE;
}
