#include "search/evidence/line.h"

#include "search/ask.h"

#include <math.h>

/* So many untestable runs in a row, and the rest of the gap is reported as untested. */
enum {
	MOST_WASTED_RUNS = 12
};

/* A gap as short as this may be one mishap, and is worth a second look. */
enum {
	SHORT_GAP = 2
};

/* Sure enough to overrule the other points of the line. */
static const double certain = 0.999;

Line *line_recall(Search *search, const char *key, Purpose purpose)
{
	Line *line = g_hash_table_lookup(search->lines, key);

	if (!line) {
		line = g_new0(Line, 1);
		line->purpose = purpose;
		line->points = g_array_new(FALSE, FALSE, sizeof(Point));
		g_hash_table_insert(search->lines, g_strdup(key), line);
	}
	return line;
}

void line_free(Line *line)
{
	for (guint i = 0; i < line->points->len; i++) {
		g_free(line_point(line, i)->refusal);
		g_clear_pointer(&line_point(line, i)->pins, g_ptr_array_unref);
	}
	g_array_unref(line->points);
	g_free(line);
}

void line_add(Line *line, Mix *mix, GPtrArray *pins, double prior)
{
	Point point = { .mix = mix, .pins = pins, .prior = prior };

	g_array_append_val(line->points, point);
}

Point *line_point(const Line *line, guint index)
{
	return &g_array_index(line->points, Point, index);
}

Pair line_pair(const Line *line, Bracket bracket)
{
	return (Pair){ line_point(line, bracket.before)->mix,
		       line_point(line, bracket.after)->mix };
}

/* An environment that is not between the ends in what matters most tells nothing about them. */
static gboolean strays(const Line *line, const Mix *mix)
{
	const Package *one = mix_pin(line->moves.before, line->lead);
	const Package *other = mix_pin(line->moves.after, line->lead);
	const Package *chosen = mix_pin(mix, line->lead);

	if (!one || !other || !chosen)
		return FALSE;

	int first = kind_compare_versions(chosen->kind, chosen->version, one->version);
	int second = kind_compare_versions(chosen->kind, chosen->version, other->version);
	return (first < 0 && second < 0) || (first > 0 && second > 0);
}

/* The pins after the first are guesses at what suits it, and give way to what it requires. */
static const Inquiry *move_to(Search *search, const Line *line, GPtrArray *pins)
{
	const Inquiry *answer = ask_move(search, line->moves.before, line->moves.after, pins);

	if (!answer || answer->mix || pins->len == 1)
		return answer;

	g_autoptr(GPtrArray) first = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);
	g_ptr_array_add(first, package_ref(pins->pdata[0]));
	return ask_move(search, line->moves.before, line->moves.after, first);
}

/* Moving a companion may take the lead to a new release, which is then the news. */
static char *label_point(const Line *line, const Point *point)
{
	g_autofree char *asked = pin_label(point->pins->pdata[0]);
	const Package *lead = line->guarded ? mix_pin(point->mix, line->lead) : NULL;

	if (!lead || line->lead == line->slot || lead == mix_pin(line->moves.before, line->lead))
		return g_steal_pointer(&asked);

	g_autofree char *moved = pin_label(lead);
	return g_strdup_printf("%s with %s", moved, asked);
}

gboolean line_make_point(Search *search, Line *line, guint index)
{
	Point *point = line_point(line, index);

	if (point->mix || point->refusal)
		return TRUE;

	const Inquiry *answer =
		point->pins ? move_to(search, line, point->pins) : ask_waypoint(search, index - 1);
	if (!answer)
		return FALSE;
	if (answer->mix && line->guarded && strays(line, answer->mix)) {
		const Package *lead = mix_pin(answer->mix, line->lead);

		point->refusal = g_strdup_printf("it needs %s %s", lead->name, lead->version);
		return TRUE;
	}
	point->mix = answer->mix;
	point->refusal = g_strdup(answer->refusal);
	/* Until it has run, a mix takes its name from the last line that wanted it. */
	if (point->mix && !point->mix->number && point->pins) {
		g_free(point->mix->label);
		point->mix->label = label_point(line, point);
	}
	return TRUE;
}

/* What the runs so far say about a line. */
typedef struct {
	const Question *question;
	Line *line;
	Bracket span; /* the part that is still searched */
	Tally *tallies;
	double *reached; /* the chance that a point is on the far side */
} Survey;

static void survey_clear(Survey *survey)
{
	g_free(survey->tallies);
	g_free(survey->reached);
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
	       (survey->tallies[index].others > 0 || line_point(survey->line, index)->refusal);
}

static Tally tally_of(const Question *question, const Line *line, guint index)
{
	const Mix *mix = line_point(line, index)->mix;
	Tally tally = mix && mix->number ? judge_tally(question, mix) : (Tally){ 0 };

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

static Survey survey_line(const Question *question, Line *line)
{
	guint count = line->points->len;
	Survey survey = {
		.question = question,
		.line = line,
		.tallies = g_new0(Tally, count),
		.reached = g_new0(double, count),
	};

	for (guint i = 0; i < count; i++)
		survey.tallies[i] = tally_of(question, line, i);
	survey.span = trusted_span(question, survey.tallies, count);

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

		Bracket candidate = { before, i };
		if (best.before == best.after ||
		    chance_within(survey, candidate) > chance_within(survey, best))
			best = candidate;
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
			const Mix *mix = line_point(survey->line, i)->mix;

			wasted_runs +=
				((Outcome *)mix->outcomes[SCRIPT_FAILING]->pdata[0])->started;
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

static gboolean probe(const Survey *survey, Bracket within)
{
	Search *search = survey->question->search;
	guint width = search->options.width;
	g_autofree guint *probes = g_new(guint, width);
	gboolean made = TRUE;

	search->runs_left = MAX(bits_missing(survey, within), 1) + survey->line->runs_afterwards;
	for (guint i = 0; i < width; i++) {
		probes[i] = choose_probe(survey, within, (i + 1.0) / (width + 1));
		made &= line_make_point(search, survey->line, probes[i]);
	}
	if (!made)
		return FALSE;

	/* A point that was only just made may be refused, or be an environment that has run. */
	for (guint i = 0; i < width; i++) {
		const Point *point = line_point(survey->line, probes[i]);
		Tally now = tally_of(survey->question, survey->line, probes[i]);

		if (point->refusal || memcmp(&now, &survey->tallies[probes[i]], sizeof(now)) != 0)
			return TRUE;
	}
	for (guint i = 0; i < width; i++)
		judge_run(survey->question, line_point(survey->line, probes[i])->mix,
			  survey->line->purpose);
	return FALSE;
}

static gboolean look_again(const Question *question, const Line *line, Bracket gap)
{
	if (line->yields || line->lenient || gap.after - gap.before - 1 > SHORT_GAP)
		return TRUE;

	for (guint i = gap.before + 1; i < gap.after; i++) {
		Mix *mix = line_point(line, i)->mix;
		Script script = mix && judge_twin_fails(mix) ? SCRIPT_TWIN : SCRIPT_FAILING;

		if (mix && mix->outcomes[script]->len == 1 &&
		    ((const Outcome *)mix->outcomes[script]->pdata[0])->started)
			return ask_run(question->search, mix, script, line->purpose);
	}
	return TRUE;
}

gboolean line_search(const Question *question, Line *line, Bracket *bracket)
{
	for (;;) {
		g_auto(Survey) survey = survey_line(question, line);

		*bracket = likeliest_bracket(&survey);
		if (!line->open_ended && !line->lenient)
			question->search->narrowest = line_pair(line, *bracket);

		gboolean sure = chance_within(&survey, *bracket) >= question_bar(question);
		if (sure && is_exhausted(&survey, *bracket))
			return look_again(question, line, *bracket);
		if (!probe(&survey, sure ? *bracket : survey.span))
			return FALSE;
	}
}
