#include "search/evidence/line.h"

#include "model/same_failure.h"
#include "search/estimate.h"

#include <math.h>

/* So many untestable runs in a row, and the rest of the gap is reported as untested. */
enum {
	MOST_WASTED_RUNS = 12
};

/* Sure enough to overrule the other points of the line. */
static const double certain = 0.999;

Line *line_recall(Search *search, const char *key, Purpose purpose, size_t size)
{
	Line *line = g_hash_table_lookup(search->lines, key);

	if (!line) {
		line = g_malloc0(size);
		line->purpose = purpose;
		line->points = g_array_new(FALSE, FALSE, sizeof(Point));
		g_hash_table_insert(search->lines, g_strdup(key), line);
	}
	return line;
}

void line_free(Line *line)
{
	if (line->clear)
		line->clear(line);
	for (guint i = 0; i < line->points->len; i++)
		g_free(line_point(line, i)->refusal);
	g_array_unref(line->points);
	g_free(line);
}

void line_add(Line *line, Candidate *candidate, double prior)
{
	Point point = { .candidate = candidate, .prior = prior };

	g_array_append_val(line->points, point);
}

Point *line_point(const Line *line, guint index)
{
	return &g_array_index(line->points, Point, index);
}

Pair line_pair(const Line *line, Bracket bracket)
{
	return (Pair){ line_point(line, bracket.before)->candidate,
		       line_point(line, bracket.after)->candidate };
}

Step line_make_point(Search *search, Line *line, guint index)
{
	const Point *point = line_point(line, index);

	return point->candidate || point->refusal ? STEP_DONE : line->make(search, line, index);
}

/* What the runs so far say about a line. */
typedef struct {
	const Question *question;
	Line *line;
	Bracket span; /* the part that is still searched */
	Tally *tallies;
	double *reached;     /* the chance that a point is on the far side */
	gboolean *hemmed_in; /* between two that fail on import alike, so it is taken to as well */
} Survey;

static void survey_clear(Survey *survey)
{
	g_free(survey->tallies);
	g_free(survey->reached);
	g_free(survey->hemmed_in);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

static gboolean is_judged(const Survey *survey, guint index)
{
	return index == survey->span.before || index == survey->span.after ||
	       tally_judged(survey->tallies[index]) > 0;
}

static gboolean is_untestable(const Survey *survey, guint index)
{
	return !is_judged(survey, index) &&
	       (survey->tallies[index].others > 0 || survey->hemmed_in[index] ||
		line_point(survey->line, index)->refusal);
}

static Tally tally_of(const Question *question, const Line *line, guint index)
{
	const Candidate *candidate = line_point(line, index)->candidate;
	Tally tally =
		candidate && candidate->number ? judge_tally(question, candidate) : (Tally){ 0 };

	if (line->lenient && tally_judged(tally) == 0)
		*(question->seeks_fix ? &tally.failures : &tally.passes) = tally.others;
	return tally;
}

/* A fault can come, go and come again. Keep to the first boundary that is beyond doubt. */
static Bracket trusted_span(const Question *question, const Tally *tallies, guint count)
{
	Bracket span = { 0, count - 1 };

	for (guint i = 1; i < span.after; i++) {
		if (tally_judged(tallies[i]) < 2)
			continue;

		double faulty = noise_chance_faulty(&question->noise, tallies[i]);
		double far = question->seeks_fix ? 1 - faulty : faulty;
		if (far > certain)
			span.after = i;
		else if (far < 1 - certain)
			span.before = i;
	}
	return span;
}

/* NULL unless the point could not be judged, and failed on import. */
static const Outcome *import_failure(const Survey *survey, guint index)
{
	if (is_judged(survey, index) || survey->tallies[index].others == 0)
		return NULL;

	const Outcome *outcome =
		candidate_outcome(line_point(survey->line, index)->candidate, SCRIPT_FAILING, 0);
	return outcome_failed_on_import(outcome) ? outcome : NULL;
}

static void mark_hemmed_in(Survey *survey)
{
	const Outcome *last = NULL;
	guint last_index = 0;

	for (guint i = survey->span.before + 1; i < survey->span.after; i++) {
		const Outcome *failure = import_failure(survey, i);
		gboolean alike = failure && last && same_failure(last, failure);

		for (guint j = last_index; alike && j <= i; j++)
			survey->hemmed_in[j] = TRUE;
		if (failure || is_judged(survey, i)) {
			last = failure;
			last_index = i;
		}
	}
}

static Survey survey_line(const Question *question, Line *line)
{
	guint count = line->points->len;
	Survey survey = {
		.question = question,
		.line = line,
		.tallies = g_new0(Tally, count),
		.reached = g_new0(double, count),
		.hemmed_in = g_new0(gboolean, count),
	};

	for (guint i = 0; i < count; i++)
		survey.tallies[i] = tally_of(question, line, i);
	survey.span = trusted_span(question, survey.tallies, count);
	mark_hemmed_in(&survey);

	guint first = survey.span.before;
	for (guint i = first + 1; i <= survey.span.after; i++)
		survey.reached[i] = line_point(line, i)->prior;
	noise_locate(&question->noise, survey.tallies + first, survey.span.after - first + 1,
		     question->seeks_fix, survey.reached + first);
	for (guint i = first + 1; i < count; i++)
		survey.reached[i] += survey.reached[i - 1];
	return survey;
}

static double chance_within(const Survey *survey, Bracket bracket)
{
	return survey->reached[bracket.after] - survey->reached[bracket.before];
}

static Bracket likeliest_bracket(const Survey *survey)
{
	Bracket best = { survey->span.before, survey->span.before };
	guint before = survey->span.before;

	for (guint i = before + 1; i <= survey->span.after; i++) {
		if (!is_judged(survey, i))
			continue;

		Bracket bracket = { before, i };
		if (best.before == best.after ||
		    chance_within(survey, bracket) > chance_within(survey, best))
			best = bracket;
		before = i;
	}
	return best;
}

static gboolean is_exhausted(const Survey *survey, Bracket bracket)
{
	guint untestable = 0;
	guint wasted_runs = 0;

	for (guint i = bracket.before + 1; i < bracket.after; i++) {
		untestable += is_untestable(survey, i);
		if (survey->tallies[i].others > 0) {
			const Candidate *candidate = line_point(survey->line, i)->candidate;

			wasted_runs += candidate_outcome(candidate, SCRIPT_FAILING, 0)->started;
		}
	}
	if (survey->line->yields && untestable > 0)
		return TRUE;
	return untestable == bracket.after - bracket.before - 1 || wasted_runs >= MOST_WASTED_RUNS;
}

/* Releases that cannot be tested come in runs, so the neighbours of one are a poor bet. */
static double chance_testable(const Survey *survey, Bracket within, guint index)
{
	for (guint distance = 1; distance <= 3; distance++) {
		if ((index > within.before + distance && is_untestable(survey, index - distance)) ||
		    (index + distance < within.after && is_untestable(survey, index + distance)))
			return distance / (distance + 1.5);
	}
	return 1;
}

/*
 * If several points fail to import in the same way, often all do up to the line's end. This gives
 * the point next to that end, to try next; or 0.
 */
static guint choose_outermost(const Survey *survey, Bracket within)
{
	guint first = 0;
	guint last = 0;

	for (guint i = within.before + 1; i < within.after; i++) {
		if (is_judged(survey, i))
			return 0;
		first = !first && survey->hemmed_in[i] ? i : first;
		last = survey->hemmed_in[i] ? i : last;
	}
	if (first && within.before + 1 < first && !is_untestable(survey, within.before + 1) &&
	    within.before == 0)
		return within.before + 1;
	if (last && last + 1 < within.after && !is_untestable(survey, within.after - 1) &&
	    within.after == survey->line->points->len - 1)
		return within.after - 1;
	return 0;
}

/* The point that best splits the suspicion at `quantile`; 0 if none can be run. */
static guint choose_probe(const Survey *survey, Bracket within, double quantile)
{
	double total = chance_within(survey, within);
	double best_worth = -1;
	guint best = 0;

	for (guint i = within.before + 1; i < within.after; i++) {
		if (is_untestable(survey, i))
			continue;

		double split = chance_within(survey, (Bracket){ within.before, i }) / total;
		double nearness = 1 - fabs(split - quantile) / MAX(quantile, 1 - quantile);
		double worth = nearness * chance_testable(survey, within, i);
		if (worth > best_worth) {
			best_worth = worth;
			best = i;
		}
	}
	return best;
}

static double bits_missing(const Survey *survey, Bracket within)
{
	double total = chance_within(survey, within);
	double bits = 0;

	for (guint i = within.before + 1; i <= within.after; i++) {
		double chance = (survey->reached[i] - survey->reached[i - 1]) / total;

		if (chance > 0)
			bits -= chance * log2(chance);
	}
	return bits;
}

/* Done if making the points has told something new, so that the line must be looked at again. */
static Step probe(const Survey *survey, Bracket within)
{
	Search *search = survey->question->search;
	guint width = search->options.width;
	g_autofree guint *probes = g_new(guint, width);
	gboolean made = TRUE;

	search->runs_left = (MAX(bits_missing(survey, within), 1) + survey->line->runs_afterwards) *
			    (survey->question->noise.seen ? RUNS_FOR_A_NOISY_BIT : 1);
	for (guint i = 0; i < width; i++) {
		probes[i] = i == 0 ? choose_outermost(survey, within) : 0;
		if (!probes[i])
			probes[i] = choose_probe(survey, within, (i + 1.0) / (width + 1));
		made &= line_make_point(search, survey->line, probes[i]) == STEP_DONE;
	}
	if (!made)
		return STEP_WAITING;

	/* A point that was only just made may be refused, or be an environment that has run. */
	for (guint i = 0; i < width; i++) {
		const Point *point = line_point(survey->line, probes[i]);
		Tally now = tally_of(survey->question, survey->line, probes[i]);

		if (point->refusal || memcmp(&now, &survey->tallies[probes[i]], sizeof(now)) != 0)
			return STEP_DONE;
	}
	for (guint i = 0; i < width; i++)
		judge_run(survey->question, line_point(survey->line, probes[i])->candidate,
			  survey->line->purpose);
	return STEP_WAITING;
}

Step line_search(const Question *question, Line *line, Bracket *bracket)
{
	for (;;) {
		g_auto(Survey) survey = survey_line(question, line);

		*bracket = likeliest_bracket(&survey);
		if (!line->open_ended && !line->lenient)
			question->search->closest = line_pair(line, *bracket);

		gboolean sure = chance_within(&survey, *bracket) >= question_bar(question);
		if (sure && is_exhausted(&survey, *bracket))
			return STEP_DONE;
		if (probe(&survey, sure ? *bracket : survey.span) == STEP_WAITING)
			return STEP_WAITING;
	}
}
