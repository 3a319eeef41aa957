#include "search/upstream/commits.h"

#include "search/ask.h"
#include "search/evidence/line.h"
#include "search/upstream/clues.h"

enum {
	RUNS_AFTER_COMMITS = 7
};

/* The parts of the prior that are spread evenly over the commits, and put on a change of base. */
static const double even_share = 0.1;
static const double base_share = 0.01;

/* The wheels to lay commits over, the better first. */
typedef struct {
	WhichRelease order[2];
	guint count;
} Wheels;

const Commit *span_commit(const Span *span, guint index)
{
	return span->path->pdata[index];
}

gboolean span_is_one_commit(const Span *span)
{
	WhichRelease wheel;

	return span->after == span->before + 1 && laid_share_base(span->pair, &wheel);
}

static Candidate *lay_commit(Search *search, WhichRelease wheel, const Commit *commit)
{
	g_autofree char *subject =
		g_utf8_substring(commit->subject, 0, MIN(g_utf8_strlen(commit->subject, -1), 27));
	g_autofree char *label = g_strdup_printf("%s%.8s %s", commit->is_undone ? "before " : "",
						 commit->id, subject);

	return laid_code(search->laid, wheel, &commit->code, label);
}

/* The span's own sides, and between them each of its commits on that wheel. */
static void fill_line(Line *line, const Question *question, const Clues *clues, const Span *span,
		      WhichRelease wheel)
{
	guint count = span->after - span->before;
	double total = 0;

	for (guint i = span->before + 1; i <= span->after; i++)
		total += clues_weigh_commit(clues, span_commit(span, i));
	line->runs_afterwards = RUNS_AFTER_COMMITS;
	line_add(line, span->pair.before, 0);
	for (guint i = span->before; i <= span->after; i++) {
		const Commit *commit = span_commit(span, i);
		Candidate *candidate = lay_commit(question->search, wheel, commit);

		if (i > span->before)
			line_add(line, candidate,
				 even_share / count + clues_weigh_commit(clues, commit) / total);
		else if (candidate != span->pair.before)
			line_add(line, candidate, base_share);
	}
	if (line_point(line, line->points->len - 1)->candidate != span->pair.after)
		line_add(line, span->pair.after, base_share);
}

static Step narrow_on(const Question *question, const Clues *clues, WhichRelease wheel, Span *span)
{
	Search *search = question->search;
	g_autofree char *key = g_strdup_printf("commits %d %s %s %u %u", wheel,
					       span_commit(span, span->before)->code.name,
					       span_commit(span, span->after)->code.name,
					       span->pair.before->serial, span->pair.after->serial);
	Line *line = line_recall(search, key, PURPOSE_COMMITS, sizeof(Line));
	Bracket bracket;

	if (line->points->len == 0)
		fill_line(line, question, clues, span, wheel);
	if (line_search(question, line, &bracket) == STEP_WAITING)
		return STEP_WAITING;

	/* The first two points, or the last two, may have the same code. */
	guint first = span->before;
	guint doubled = lay_commit(search, wheel, span_commit(span, first)) != span->pair.before;

	span->before = MIN(first + MAX(bracket.before, doubled) - doubled, span->after);
	span->after = MIN(first + bracket.after - doubled, span->after);
	span->pair = line_pair(line, bracket);
	return STEP_DONE;
}

/* A commit that cannot be judged with one release's dependencies may work with the other's. */
static Step narrow(const Question *question, const Clues *clues, const Wheels *wheels, Span *span)
{
	for (guint i = 0; i < wheels->count; i++) {
		if (span->before == span->after || span_is_one_commit(span))
			break;
		if (narrow_on(question, clues, wheels->order[i], span) == STEP_WAITING)
			return STEP_WAITING;
	}
	return STEP_DONE;
}

static gboolean takes_back(const Commit *later, const Commit *commit)
{
	for (guint i = 0; i < later->hunks->len; i++) {
		for (guint j = 0; j < commit->hunks->len; j++) {
			if (hunk_undoes(later->hunks->pdata[i], commit->hunks->pdata[j]))
				return TRUE;
		}
	}
	return FALSE;
}

/* The last step of the path that takes back some of the span's commit; or 0. */
static guint find_revert(const Span *span)
{
	for (guint i = span->path->len - 1; i > span->after; i--) {
		if (takes_back(span_commit(span, i), span_commit(span, span->after)))
			return i;
	}
	return 0;
}

/* For a span that ends with its path. A commit whose effect was taken back is not in the release.
 */
static Step narrow_past_reverts(const Question *question, const Clues *clues, const Wheels *wheels,
				Span *span)
{
	const Span whole = *span;

	while (narrow(question, clues, wheels, span) == STEP_DONE) {
		guint revert = span_is_one_commit(span) ? find_revert(span) : 0;
		WhichRelease wheel;
		Side side;

		if (revert == 0)
			return STEP_DONE;
		laid_share_base(span->pair, &wheel);

		Candidate *reverted =
			lay_commit(question->search, wheel, span_commit(span, revert));
		if (judge_side(question, reverted, PURPOSE_COMMITS, &side) == STEP_WAITING)
			return STEP_WAITING;
		if (side != SIDE_BEFORE)
			return STEP_DONE;
		*span = whole;
		span->before = revert;
		span->pair.before = reverted;
	}
	return STEP_WAITING;
}

/*
 * Lays each release's code over the other's wheel, to find a wheel on which the result follows the
 * code. If the result only ever follows the wheel, the cause is not in the commits.
 */
static Step choose_wheels(const Question *question, Wheels *wheels)
{
	static const char *const labels[] = { "later code, earlier wheel",
					      "earlier code, later wheel" };
	Search *search = question->search;
	gboolean stays = FALSE;

	for (WhichRelease wheel = RELEASE_BEFORE; wheel <= RELEASE_AFTER; wheel++) {
		const Code *code = search->options.upstream->releases[!wheel];
		Candidate *crossed = laid_code(search->laid, wheel, code, labels[wheel]);
		Side side;

		if (judge_side(question, crossed, PURPOSE_ENDS, &side) == STEP_WAITING)
			return STEP_WAITING;
		if (side == (wheel == RELEASE_BEFORE ? SIDE_AFTER : SIDE_BEFORE)) {
			*wheels = (Wheels){ { wheel, !wheel }, stays ? 1 : 2 };
			return STEP_DONE;
		}
		stays |= side != SIDE_NEITHER;
	}
	*wheels = (Wheels){ { RELEASE_BEFORE, RELEASE_AFTER }, stays ? 0 : 2 };
	return STEP_DONE;
}

/*
 * Moves the span from a merge to the branch that it brought in. It stays if the branch alone does
 * not show the change, or shows it from its very start.
 */
static Step enter_branch(const Question *question, const Clues *clues, Span *span,
			 gboolean *entered)
{
	const Commit *merge = span_commit(span, span->after);
	const GPtrArray *path =
		ask_between(question->search, REQUEST_BRANCH, merge->parent, merge->merged);
	WhichRelease wheel;
	Side side;

	*entered = FALSE;
	if (!path)
		return STEP_WAITING;
	if (path->len < 2)
		return STEP_DONE;
	laid_share_base(span->pair, &wheel);

	Candidate *tip = lay_commit(question->search, wheel, path->pdata[path->len - 1]);
	Span inner = { path, 0, path->len - 1, { span->pair.before, tip }, merge };

	if (judge_side(question, tip, PURPOSE_COMMITS, &side) == STEP_WAITING)
		return STEP_WAITING;
	if (side != SIDE_AFTER)
		return STEP_DONE;
	if (narrow_past_reverts(question, clues, &(Wheels){ { wheel }, 1 }, &inner) == STEP_WAITING)
		return STEP_WAITING;
	*entered = inner.pair.before ==
		   lay_commit(question->search, wheel, span_commit(&inner, inner.before));
	if (*entered)
		*span = inner;
	return STEP_DONE;
}

Step commits_narrow(const Question *question, Span *span)
{
	Search *search = question->search;
	const Code *const *releases = search->options.upstream->releases;
	const GPtrArray *path = ask_between(search, REQUEST_PATH, releases[RELEASE_BEFORE]->name,
					    releases[RELEASE_AFTER]->name);
	g_auto(Clues) clues = { 0 };
	Wheels wheels = { 0 };

	if (!path || (path->len > 1 && choose_wheels(question, &wheels) == STEP_WAITING))
		return STEP_WAITING;
	*span = (Span){
		.path = path,
		.after = wheels.count > 0 ? path->len - 1 : 0,
		.pair = { laid_end(search->laid, RELEASE_BEFORE),
			  laid_end(search->laid, RELEASE_AFTER) },
	};
	if (wheels.count == 0)
		return STEP_DONE;
	if (clues_gather(question, &clues) == STEP_WAITING ||
	    narrow_past_reverts(question, &clues, &wheels, span) == STEP_WAITING)
		return STEP_WAITING;

	gboolean entered = TRUE;
	while (entered && span_is_one_commit(span) && span_commit(span, span->after)->merged) {
		if (enter_branch(question, &clues, span, &entered) == STEP_WAITING)
			return STEP_WAITING;
	}
	return STEP_DONE;
}
