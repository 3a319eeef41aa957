#include "search/evidence/judge.h"

#include "model/same_failure.h"
#include "search/ask.h"
#include "search/evidence/measure.h"
#include "search/evidence/outage.h"

enum {
	RUNS_TO_DOUBT_A_FAILURE = 4,
	RUNS_TO_GIVE_UP = 6,
};

void question_init(Question *question, Search *search, Candidate *good, Candidate *bad)
{
	*question = (Question){
		.search = search,
		.good = good,
		.bad = bad,
		.seeks_fix = search->options.seeks_fix,
		.focus = search->focus,
	};
	noise_init(&question->noise);
}

void question_set_signature(Question *question, const char *signature)
{
	const GPtrArray *tried = question->search->numbered;

	question->signature = signature;
	/* A commit that does not even import must not count as one that is still broken. */
	if (!signature && (!question->seeks_fix || question->search->options.upstream))
		question->failure = judge_typical_failure(question, question->bad);
	if (question->failure)
		question->signature = judge_signature(question, question->failure);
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

Candidate *question_passing_side(const Question *question, Pair pair)
{
	return question->seeks_fix ? pair.after : pair.before;
}

Candidate *question_failing_side(const Question *question, Pair pair)
{
	return question->seeks_fix ? pair.before : pair.after;
}

double question_bar(const Question *question)
{
	return question->noise.seen ? 0.95 : 0.6;
}

static Standing standing_of(const Question *question, const Run *run)
{
	return question->good ? measure_run(question->search, run) : STANDING_LIKE_GOOD;
}

static gboolean has_failed(const Question *question, const Run *run)
{
	if (run->outcome->status == STATUS_PASS)
		return standing_of(question, run) == STANDING_WORSE;
	return run->outcome->status == STATUS_FAIL;
}

static gboolean is_measured(const Question *question, const Outcome *failure)
{
	return failure->status == STATUS_PASS ||
	       (question->good && measure_ran_out(question->search, failure));
}

const char *judge_signature(const Question *question, const Outcome *failure)
{
	return is_measured(question, failure) ? measure_signature(question->search)
					      : failure->signature;
}

static gboolean fail_alike(const Question *question, const Outcome *a, const Outcome *b)
{
	if (is_measured(question, a) || is_measured(question, b))
		return is_measured(question, a) && is_measured(question, b);
	return same_failure(a, b);
}

gboolean judge_twin_fails(const Candidate *candidate)
{
	guint runs = candidate_count(candidate, SCRIPT_TWIN);

	for (guint i = 0; i < runs; i++) {
		if (candidate_outcome(candidate, SCRIPT_TWIN, i)->status == STATUS_PASS)
			return FALSE;
	}
	return runs > 0 || candidate->twin_is_doomed;
}

static gboolean has_crashed_like(const Candidate *candidate, const Outcome *crash)
{
	for (guint i = 0; i < candidate_count(candidate, SCRIPT_FAILING); i++) {
		const Outcome *outcome = candidate_outcome(candidate, SCRIPT_FAILING, i);

		if (outcome_crashed(outcome) && same_failure(outcome, crash))
			return TRUE;
	}
	return FALSE;
}

/* Corrupt memory ends in any signal. Two crashes are one fault if a candidate has shown both. */
static gboolean are_one_crash(const Search *search, const Outcome *a, const Outcome *b)
{
	for (guint i = 0; outcome_crashed(a) && outcome_crashed(b) && i < search->numbered->len;
	     i++) {
		if (has_crashed_like(search->numbered->pdata[i], a) &&
		    has_crashed_like(search->numbered->pdata[i], b))
			return TRUE;
	}
	return FALSE;
}

static gboolean is_in_question(const Question *question, const Outcome *failure)
{
	if (!question->signature)
		return TRUE;
	/* A signature that was given, such as the user's pattern, resembles nothing but itself. */
	if (!question->failure)
		return strcmp(question->signature, judge_signature(question, failure)) == 0;
	return fail_alike(question, question->failure, failure) ||
	       (question->any_words && same_failure_but_for_words(question->failure, failure)) ||
	       are_one_crash(question->search, question->failure, failure);
}

Result judge_result(const Question *question, const Run *run)
{
	if (has_failed(question, run))
		return !judge_twin_fails(run->candidate) && is_in_question(question, run->outcome)
			       ? RESULT_FAILURE
			       : RESULT_OTHER;
	if (run->outcome->status != STATUS_PASS)
		return RESULT_OTHER;
	return standing_of(question, run) == STANDING_LIKE_GOOD ? RESULT_PASS : RESULT_NONE;
}

const char *judge_host(const Outcome *outcome)
{
	return outcome->host_hash ? outcome->host_hash : "";
}

/* A NULL `host` stands for all. */
static Tally tally_from(const Question *question, const Candidate *candidate, guint first,
			const char *host)
{
	Tally tally = { 0 };

	for (guint i = first; i < candidate_count(candidate, SCRIPT_FAILING); i++) {
		const Run *run = candidate_run(candidate, SCRIPT_FAILING, i);

		if (host && strcmp(host, judge_host(run->trial->outcome)) != 0)
			continue;

		Result result = judge_result(question, run);
		tally.passes += result == RESULT_PASS;
		tally.failures += result == RESULT_FAILURE;
		tally.others += result == RESULT_OTHER;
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

/* Whether its latest `count` runs all ended in something that cannot be judged. */
static gboolean keeps_ending_otherwise(const Question *question, const Candidate *candidate,
				       guint count)
{
	guint runs = candidate_count(candidate, SCRIPT_FAILING);

	return runs >= count && tally_from(question, candidate, runs - count, NULL).others == count;
}

static void take_back_failures(const Question *question, const Candidate *candidate)
{
	for (guint i = candidate_count(candidate, SCRIPT_FAILING); i > 0; i--) {
		const Run *run = candidate_run(candidate, SCRIPT_FAILING, i - 1);

		if (judge_result(question, run) == RESULT_FAILURE)
			outage_take_back(question->search, run);
	}
}

Step judge_run(const Question *question, Candidate *candidate, Purpose purpose)
{
	Tally tally = judge_tally(question, candidate);

	/* If it never gets as far as the failure again, an outage caused its one failure. */
	if (tally.passes == 0 && tally.failures == 1 &&
	    keeps_ending_otherwise(question, candidate, RUNS_TO_DOUBT_A_FAILURE))
		take_back_failures(question, candidate);
	/* Runs from before a resume do not count: the user may have mended the machine since. */
	else if (tally_judged(tally) > 0 && candidate_count_fresh(candidate) >= RUNS_TO_GIVE_UP &&
		 keeps_ending_otherwise(question, candidate, RUNS_TO_GIVE_UP))
		return ask_user(
			question->search,
			"trial:%u could be tested at first, but now keeps ending in: %s. Check the "
			"machine, then continue with --resume",
			candidate->number,
			outcome_summary(candidate_last_run(candidate, SCRIPT_FAILING)->outcome));
	return ask_run(question->search, candidate, SCRIPT_FAILING, purpose);
}

const Outcome *judge_typical_failure(const Question *question, const Candidate *candidate)
{
	guint runs = candidate_count(candidate, SCRIPT_FAILING);
	const Outcome *typical = NULL;
	guint most = 0;

	for (guint i = 0; i < runs && runs - i > most; i++) {
		const Run *run = candidate_run(candidate, SCRIPT_FAILING, i);
		guint alike = 0;

		if (!has_failed(question, run))
			continue;
		for (guint j = i; j < runs; j++) {
			const Run *other = candidate_run(candidate, SCRIPT_FAILING, j);

			alike += has_failed(question, other) &&
				 fail_alike(question, run->outcome, other->outcome);
		}
		if (alike > most) {
			most = alike;
			typical = run->outcome;
		}
		/* None of the later ones can be commoner than a majority. */
		if (2 * most >= runs - i)
			break;
	}
	return typical;
}

const char *judge_obstacle(const Question *question, const Candidate *candidate)
{
	const Outcome *failure = judge_typical_failure(question, candidate);

	if (failure)
		return judge_signature(question, failure);
	if (candidate_count(candidate, SCRIPT_FAILING) == 0)
		return NULL;
	return candidate_outcome(candidate, SCRIPT_FAILING, 0)->reason;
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
