#include "search/evidence/confirm.h"

#include "model/signature.h"
#include "search/ask.h"
#include "search/evidence/hosts.h"

enum {
	FEWEST_RUNS_OF_A_SIDE = 2,
	MOST_RUNS_FOR_EACH_OPPOSITE = 3,
	/* The runs that may be spent on bringing both sides to one kind of host. */
	RUNS_TO_MEET = 20,
	RUNS_FOR_EACH_MEETING = 8,
};

static const double confidence_for[] = {
	[CLAIM_CULPRIT] = 0.999,
	[CLAIM_FURTHER_CULPRIT] = 0.9997,
	[CLAIM_LATER_FIX] = 0.995,
};
/* A case that was seen to be noisy has many more ways to mislead. */
static const double confidence_if_noisy = 0.9999;

/* Whether another run of the passing side would remove more doubt than one of the failing side. */
static gboolean doubts_passing_side(const Noise *noise, Tally healthy, Tally faulty)
{
	guint healthy_runs = tally_judged(healthy);
	guint faulty_runs = tally_judged(faulty);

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

static guint runs_since_resume(const Candidate *candidate)
{
	return candidate->outcomes[SCRIPT_FAILING]->len - candidate->recalled;
}

/* For a boundary that is sure only if its runs on unlike hosts are added up. */
static Step seek_like_hosts(const Question *question, Pair pair, Purpose purpose, HostProof proof)
{
	Search *search = question->search;
	guint runs = runs_since_resume(pair.before) + runs_since_resume(pair.after);

	if (runs >= RUNS_TO_MEET + RUNS_FOR_EACH_MEETING * proof.runs)
		return ask_user(
			search,
			"trial:%u and trial:%u end differently, but that was not confirmed on "
			"one kind of host, so the machines may be the cause. Keep the runs to "
			"like machines, as with --slurm-option=--constraint=..., and then go "
			"on with --resume",
			pair.before->number, pair.after->number);

	/* Two of one side, then two of the other, since two nodes often take turns as well. */
	guint turn = search->trials->len / 2;
	return judge_run(question, turn % 2 ? pair.after : pair.before, purpose);
}

Step confirm_pair(const Question *question, Pair pair, Claim claim, double *confidence)
{
	Search *search = question->search;
	Purpose purpose = claim == CLAIM_LATER_FIX ? PURPOSE_FIX : PURPOSE_CONFIRM;
	Candidate *passing = question->seeks_fix ? pair.after : pair.before;
	Candidate *failing = question->seeks_fix ? pair.before : pair.after;
	Tally healthy = judge_tally(question, passing);
	Tally faulty = judge_tally(question, failing);

	search->runs_left = 1 + MAX(1, 6 - (int)tally_judged(healthy) - (int)tally_judged(faulty));
	if (search->options.has_twin && failing->outcomes[SCRIPT_TWIN]->len == 0)
		return ask_run(search, failing, SCRIPT_TWIN, purpose);

	gboolean run_passing = tally_judged(healthy) < FEWEST_RUNS_OF_A_SIDE;
	gboolean run_failing = tally_judged(faulty) < FEWEST_RUNS_OF_A_SIDE;
	if (!run_passing && !run_failing) {
		double bar = question->noise.seen ? confidence_if_noisy : confidence_for[claim];

		if (noise_chance_boundary(&question->noise, healthy, faulty) >= bar) {
			HostProof proof =
				hosts_best_proof(question, passing, failing, FEWEST_RUNS_OF_A_SIDE);

			*confidence = proof.confidence;
			if (proof.confidence >= bar)
				return STEP_DONE;
			return seek_like_hosts(question, pair, purpose, proof);
		}
		run_passing = doubts_passing_side(&question->noise, healthy, faulty);
		run_failing = !run_passing;
	}
	if (run_passing || search->options.width > 1)
		judge_run(question, passing, purpose);
	if (run_failing || search->options.width > 1)
		judge_run(question, failing, purpose);
	return STEP_WAITING;
}

static const char *first_failure(const Candidate *candidate)
{
	const GPtrArray *outcomes = candidate->outcomes[SCRIPT_FAILING];

	for (guint i = 0; i < outcomes->len; i++) {
		const Outcome *outcome = outcomes->pdata[i];

		if (outcome->status == STATUS_FAIL)
			return outcome->signature;
	}
	return NULL;
}

static gboolean is_familiar(const Search *search, const char *signature)
{
	for (guint i = 0; i < search->numbered->len; i++) {
		const Candidate *candidate = search->numbered->pdata[i];
		const char *known = first_failure(candidate);

		if (!known || candidate->outcomes[SCRIPT_TWIN]->len == 0)
			continue;
		/* On the way to a fix any failure counts, so a twin must vouch for each. */
		if (search->options.seeks_fix && judge_twin_fails(candidate))
			continue;
		if (signature_matches(known, signature))
			return TRUE;
	}
	return FALSE;
}

static Purpose purpose_of(const Search *search, const Candidate *candidate)
{
	for (guint i = 0; i < search->trials->len; i++) {
		const Trial *trial = search->trials->pdata[i];

		if (trial->environment == candidate->number)
			return trial->purpose;
	}
	return PURPOSE_ENDS;
}

Step confirm_unfamiliar_failures(Search *search)
{
	for (guint i = 0; search->options.has_twin && i < search->numbered->len; i++) {
		Candidate *candidate = search->numbered->pdata[i];
		const char *signature = first_failure(candidate);

		if (signature && candidate->outcomes[SCRIPT_TWIN]->len == 0 &&
		    !is_familiar(search, signature))
			return ask_run(search, candidate, SCRIPT_TWIN,
				       purpose_of(search, candidate));
	}
	return STEP_DONE;
}
