#include "search/evidence/confirm.h"

#include "search/ask.h"
#include "search/estimate.h"
#include "search/evidence/hosts.h"
#include "search/evidence/measure.h"

enum {
	FEWEST_RUNS_OF_A_SIDE = 2,
	MOST_RUNS_FOR_EACH_OPPOSITE = 3,
	/* The runs that may be spent on bringing both sides to one kind of host. */
	RUNS_TO_MEET = 20,
	RUNS_FOR_EACH_MEETING = 8,
};

static const double confidence_for[] = {
	[CLAIM_CULPRIT] = 0.999,   [CLAIM_FURTHER_CULPRIT] = 0.9997,
	[CLAIM_LATER_FIX] = 0.995, [CLAIM_ANOTHER_TEST] = 0.99,
	[CLAIM_LINES] = 0.99,
};
/* A case that was seen to be noisy has many more ways to mislead. */
static const double confidence_if_noisy = 0.9999;

/* A boundary on its way to being confirmed. */
typedef struct {
	const Question *question;
	Candidate *passing;
	Candidate *failing;
	Purpose purpose;
	double bar;
} Proof;

/* Whether another run of the passing side would remove more doubt than one of the failing side. */
static gboolean doubts_passing_side(const Noise *noise, Tally healthy, Tally faulty)
{
	guint healthy_runs = tally_judged(healthy);
	guint faulty_runs = tally_judged(faulty);

	/*
	 * After one run of each, this gives pass, fail, fail, pass. Plain turns would be taken in
	 * by a case that fails every other time.
	 */
	if (!noise->seen && healthy_runs == faulty_runs)
		return FALSE;
	/* The runs of each side also tell the rate by which the other is judged. */
	if (healthy_runs >= MOST_RUNS_FOR_EACH_OPPOSITE * faulty_runs ||
	    faulty_runs >= MOST_RUNS_FOR_EACH_OPPOSITE * healthy_runs)
		return healthy_runs < faulty_runs;

	double passing_doubt = noise_chance_faulty(noise, healthy);
	double failing_doubt = 1 - noise_chance_faulty(noise, faulty);
	if (healthy_runs < faulty_runs)
		passing_doubt += noise_chance_unrelated(noise);
	else
		failing_doubt += noise_chance_unrelated(noise);
	return passing_doubt > failing_doubt;
}

/* With several runs at once, the other side comes along at no cost in time. */
static Step run_side(const Proof *proof, Candidate *side)
{
	if (proof->question->search->options.width == 1)
		return judge_run(proof->question, side, proof->purpose);
	judge_run(proof->question, proof->passing, proof->purpose);
	return judge_run(proof->question, proof->failing, proof->purpose);
}

/* The side's first run in a round after `round` that ended as it should; or NULL. */
static const Run *find_typical_run(const Proof *proof, const Candidate *side, guint round)
{
	Result wanted = side == proof->passing ? RESULT_PASS : RESULT_FAILURE;

	for (guint i = 0; i < candidate_count(side, SCRIPT_FAILING); i++) {
		const Run *run = candidate_run(side, SCRIPT_FAILING, i);

		if (run->round > round && judge_result(proof->question, run) == wanted)
			return run;
	}
	return NULL;
}

/* The side that must run next before `outer` was seen both before and after `inner`; or NULL. */
static Candidate *find_missing_turn(const Proof *proof, Candidate *outer, Candidate *inner)
{
	Candidate *const turns[] = { outer, inner, outer };
	guint round = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(turns); i++) {
		const Run *run = find_typical_run(proof, turns[i], round);

		if (!run)
			return turns[i];
		round = run->round;
	}
	return NULL;
}

/*
 * A pass between two failures, and a failure between two passes. No single spell of a file, a
 * service or the machine, be it bad or good, can then explain why the sides differ.
 */
static Step check_turns(const Proof *proof)
{
	Candidate *next = find_missing_turn(proof, proof->failing, proof->passing);

	if (!next)
		next = find_missing_turn(proof, proof->passing, proof->failing);
	return next ? judge_run(proof->question, next, proof->purpose) : STEP_DONE;
}

static gboolean ran_alone(const Search *search, const Run *run)
{
	for (guint i = 0; i < search->history->len; i++) {
		const Run *other = search->history->pdata[i];

		if (other != run && other->round == run->round)
			return FALSE;
	}
	return TRUE;
}

/* Runs that are made at once may contend for a device or a port, and the slower always lose. */
static Step check_alone(const Proof *proof)
{
	for (guint i = 0; i < candidate_count(proof->failing, SCRIPT_FAILING); i++) {
		const Run *run = candidate_run(proof->failing, SCRIPT_FAILING, i);

		if (judge_result(proof->question, run) == RESULT_FAILURE &&
		    ran_alone(proof->question->search, run))
			return STEP_DONE;
	}
	return judge_run(proof->question, proof->failing, proof->purpose);
}

/* A run counts as worse only once the good end has shown that it is not so itself by now. */
static Step check_control(const Proof *proof)
{
	const Question *question = proof->question;

	if (!measure_wants_control(question->search, proof->failing))
		return STEP_DONE;
	return judge_run(question, question->good, PURPOSE_CONTROL);
}

static Step check_runs(const Proof *proof)
{
	const Question *question = proof->question;
	Tally healthy = judge_tally(question, proof->passing);
	Tally faulty = judge_tally(question, proof->failing);

	question->search->runs_left = estimate_confirming(question, healthy, faulty, proof->bar);
	if (tally_judged(healthy) < FEWEST_RUNS_OF_A_SIDE)
		return run_side(proof, proof->passing);
	if (tally_judged(faulty) < FEWEST_RUNS_OF_A_SIDE)
		return run_side(proof, proof->failing);
	if (noise_chance_boundary(&question->noise, healthy, faulty) >= proof->bar)
		return STEP_DONE;
	if (doubts_passing_side(&question->noise, healthy, faulty))
		return run_side(proof, proof->passing);
	return run_side(proof, proof->failing);
}

/* A boundary may be sure only if its runs on unlike hosts are added up, which is not enough. */
static Step check_hosts(const Proof *proof, double *confidence)
{
	Search *search = proof->question->search;
	HostProof best = hosts_best_proof(proof->question, proof->passing, proof->failing,
					  FEWEST_RUNS_OF_A_SIDE);
	guint runs = candidate_count_fresh(proof->passing) + candidate_count_fresh(proof->failing);

	*confidence = best.confidence;
	if (best.confidence >= proof->bar)
		return STEP_DONE;
	if (runs >= RUNS_TO_MEET + RUNS_FOR_EACH_MEETING * best.runs)
		return ask_user(search,
				"trial:%u and trial:%u give different results, but this was not "
				"confirmed on one kind of host, so the machines may be the cause. "
				"Run on identical machines, for example with "
				"--slurm-option=--constraint=..., then continue with --resume",
				proof->passing->number, proof->failing->number);

	/* Two of one side, then two of the other, since two nodes often take turns as well. */
	guint turn = search->trials->len / 2;
	return judge_run(proof->question, turn % 2 ? proof->failing : proof->passing,
			 proof->purpose);
}

static Purpose purpose_of(Claim claim)
{
	if (claim == CLAIM_LINES)
		return PURPOSE_LINES;
	return claim == CLAIM_LATER_FIX ? PURPOSE_FIX : PURPOSE_CONFIRM;
}

Step confirm_pair(const Question *question, Pair pair, Claim claim, double *confidence)
{
	const Proof proof = {
		.question = question,
		.passing = question_passing_side(question, pair),
		.failing = question_failing_side(question, pair),
		.purpose = purpose_of(claim),
		.bar = question->noise.seen ? confidence_if_noisy : confidence_for[claim],
	};

	if (question->search->options.has_twin && candidate_count(proof.failing, SCRIPT_TWIN) == 0)
		return ask_run(question->search, proof.failing, SCRIPT_TWIN, proof.purpose);
	if (check_control(&proof) == STEP_WAITING || check_runs(&proof) == STEP_WAITING ||
	    check_turns(&proof) == STEP_WAITING || check_alone(&proof) == STEP_WAITING)
		return STEP_WAITING;
	return check_hosts(&proof, confidence);
}
