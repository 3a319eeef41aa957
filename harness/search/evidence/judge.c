#include "search/evidence/judge.h"

#include "model/signature.h"
#include "search/ask.h"

enum {
	RUNS_TO_GIVE_UP = 6
};

static double cost_of(const Outcome *outcome)
{
	return outcome->metric > 0 ? outcome->metric : outcome->seconds;
}

/* A first run also compiles bytecode. Where every run is a first run, every other one counts. */
static gboolean is_warm_up(const GPtrArray *outcomes, guint index)
{
	guint cold_in_a_row = 0;

	for (guint i = 0; i <= index; i++) {
		const Outcome *outcome = outcomes->pdata[i];

		cold_in_a_row = outcome->cold && outcome->metric <= 0 ? cold_in_a_row + 1 : 0;
	}
	return cold_in_a_row % 2 == 1;
}

static GArray *timings_of(const Candidate *candidate)
{
	const GPtrArray *outcomes = candidate->outcomes[SCRIPT_FAILING];
	GArray *timings = g_array_new(FALSE, FALSE, sizeof(double));

	for (guint i = 0; i < outcomes->len; i++) {
		const Outcome *outcome = outcomes->pdata[i];
		double cost = cost_of(outcome);

		if (outcome->status == STATUS_PASS && !is_warm_up(outcomes, i))
			g_array_append_val(timings, cost);
	}
	return timings;
}

guint judge_timed_runs(const Candidate *candidate)
{
	g_autoptr(GArray) timings = timings_of(candidate);

	return timings->len;
}

static int compare_doubles(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static double median_cost(const Candidate *candidate)
{
	g_autoptr(GArray) timings = timings_of(candidate);

	if (timings->len == 0)
		return 0;
	g_array_sort(timings, compare_doubles);
	return g_array_index(timings, double, (timings->len - 1) / 2);
}

void question_init(Question *question, Search *search, Candidate *good, Candidate *bad)
{
	*question = (Question){
		.search = search,
		.good = good,
		.bad = bad,
		.seeks_fix = search->options.seeks_fix,
	};
	if (good && search->options.slower > 0)
		question->time_limit = search->options.slower * median_cost(good);
	noise_init(&question->noise);
}

void question_set_signature(Question *question, const char *signature)
{
	const GPtrArray *tried = question->search->numbered;

	question->signature = signature;
	noise_init(&question->noise);
	for (guint i = 0; i < tried->len; i++) {
		const Candidate *candidate = tried->pdata[i];
		Health known = HEALTH_UNKNOWN;

		if (candidate == question->good)
			known = HEALTH_HEALTHY;
		else if (candidate == question->bad)
			known = HEALTH_FAULTY;
		noise_observe(&question->noise, judge_tally(question, candidate), known);
	}
}

double question_bar(const Question *question)
{
	return question->noise.seen ? 0.95 : 0.6;
}

const char *judge_signature(const Question *question, const Outcome *outcome)
{
	gboolean timed = question->time_limit > 0;

	if (outcome->status == STATUS_PASS)
		return timed && cost_of(outcome) >= question->time_limit ? SIGNATURE_SLOWDOWN
									 : NULL;
	if (timed && outcome_timed_out(outcome) && !outcome->by_pattern)
		return SIGNATURE_SLOWDOWN;
	return outcome->status == STATUS_FAIL ? outcome->signature : NULL;
}

/* A warm-up that is fast enough says all there is to say; a slow one says nothing. */
static gboolean is_slow_warm_up(const Question *question, const GPtrArray *outcomes, guint index)
{
	const Outcome *outcome = outcomes->pdata[index];

	return outcome->status == STATUS_PASS && judge_signature(question, outcome) &&
	       is_warm_up(outcomes, index);
}

gboolean judge_twin_fails(const Candidate *candidate)
{
	const GPtrArray *outcomes = candidate->outcomes[SCRIPT_TWIN];

	for (guint i = 0; i < outcomes->len; i++) {
		if (((const Outcome *)outcomes->pdata[i])->status == STATUS_PASS)
			return FALSE;
	}
	return outcomes->len > 0;
}

static gboolean has_crashed_with(const Candidate *candidate, const char *signature)
{
	const GPtrArray *outcomes = candidate->outcomes[SCRIPT_FAILING];

	for (guint i = 0; i < outcomes->len; i++) {
		const Outcome *outcome = outcomes->pdata[i];

		if (outcome_crashed(outcome) && g_strcmp0(outcome->signature, signature) == 0)
			return TRUE;
	}
	return FALSE;
}

/* Corrupt memory ends in one signal or another by chance, as one candidate may have shown. */
static gboolean are_one_crash(const Search *search, const char *a, const char *b)
{
	for (guint i = 0; i < search->numbered->len; i++) {
		if (has_crashed_with(search->numbered->pdata[i], a) &&
		    has_crashed_with(search->numbered->pdata[i], b))
			return TRUE;
	}
	return FALSE;
}

static gboolean counts_as_failure(const Question *question, const char *signature)
{
	if (!signature)
		return FALSE;
	if (!question->signature)
		return TRUE;
	/* The user's pattern is no message, so nothing but itself resembles it. */
	if (question->signature == question->search->options.signature)
		return strcmp(question->signature, signature) == 0;
	return signature_matches(question->signature, signature) ||
	       are_one_crash(question->search, question->signature, signature);
}

const char *judge_host(const Outcome *outcome)
{
	return outcome->host_hash ? outcome->host_hash : "";
}

/* A NULL `host` stands for all. */
static Tally tally_from(const Question *question, const Candidate *candidate, guint first,
			const char *host)
{
	const GPtrArray *outcomes = candidate->outcomes[SCRIPT_FAILING];
	gboolean controlled = !judge_twin_fails(candidate);
	Tally tally = { 0 };

	for (guint i = first; i < outcomes->len; i++) {
		const Outcome *outcome = outcomes->pdata[i];
		const char *signature = judge_signature(question, outcome);

		if (is_slow_warm_up(question, outcomes, i) ||
		    (host && strcmp(host, judge_host(outcome)) != 0))
			continue;
		if (outcome->status == STATUS_PASS && !signature)
			tally.passes++;
		else if (controlled && counts_as_failure(question, signature))
			tally.failures++;
		else
			tally.others++;
	}
	return tally;
}

Tally judge_tally(const Question *question, const Candidate *candidate)
{
	return tally_from(question, candidate, 0, NULL);
}

Tally judge_tally_on(const Question *question, const Candidate *candidate, const char *host)
{
	return tally_from(question, candidate, 0, host);
}

Step judge_run(const Question *question, Candidate *candidate, Purpose purpose)
{
	guint runs = candidate->outcomes[SCRIPT_FAILING]->len;

	/* Runs from before a resume do not count: the user may have mended the machine since. */
	if (runs >= candidate->recalled + RUNS_TO_GIVE_UP &&
	    tally_from(question, candidate, runs - RUNS_TO_GIVE_UP, NULL).others ==
		    RUNS_TO_GIVE_UP &&
	    tally_judged(judge_tally(question, candidate)) > 0) {
		const Outcome *last = candidate->outcomes[SCRIPT_FAILING]->pdata[runs - 1];

		return ask_user(question->search,
				"trial:%u could be judged at first, but now keeps ending in: %s. "
				"See to the machine, and then go on with --resume",
				candidate->number, last->reason ? last->reason : last->signature);
	}
	return ask_run(question->search, candidate, SCRIPT_FAILING, purpose);
}

const Outcome *judge_typical_failure(const Question *question, const Candidate *candidate)
{
	const GPtrArray *outcomes = candidate->outcomes[SCRIPT_FAILING];
	const Outcome *typical = NULL;
	guint most = 0;

	for (guint i = 0; i < outcomes->len && outcomes->len - i > most; i++) {
		const char *signature = judge_signature(question, outcomes->pdata[i]);
		guint alike = 0;

		if (!signature || is_slow_warm_up(question, outcomes, i))
			continue;
		for (guint j = i; j < outcomes->len; j++) {
			const char *other = judge_signature(question, outcomes->pdata[j]);

			alike += other && signature_matches(signature, other);
		}
		if (alike > most) {
			most = alike;
			typical = outcomes->pdata[i];
		}
		/* None of the later ones can be commoner than a majority. */
		if (2 * most >= outcomes->len - i)
			break;
	}
	return typical;
}

const char *judge_obstacle(const Question *question, const Candidate *candidate)
{
	const GPtrArray *outcomes = candidate->outcomes[SCRIPT_FAILING];
	const Outcome *failure = judge_typical_failure(question, candidate);

	if (failure)
		return judge_signature(question, failure);
	return outcomes->len > 0 ? ((const Outcome *)outcomes->pdata[0])->reason : NULL;
}

double judge_chance_after(const Question *question, const Candidate *candidate)
{
	double faulty = noise_chance_faulty(&question->noise, judge_tally(question, candidate));

	return question->seeks_fix ? 1 - faulty : faulty;
}

Step judge_side(const Question *question, Candidate *candidate, Purpose purpose, Side *side)
{
	Tally tally = judge_tally(question, candidate);

	if (tally_judged(tally) == 0) {
		*side = SIDE_NEITHER;
		return tally.others > 0 ? STEP_DONE : judge_run(question, candidate, purpose);
	}

	double after = judge_chance_after(question, candidate);
	*side = after > 0.5 ? SIDE_AFTER : SIDE_BEFORE;
	if (MAX(after, 1 - after) >= question_bar(question))
		return STEP_DONE;
	return judge_run(question, candidate, purpose);
}
