#include "search/evidence/ends.h"

#include "model/signature.h"
#include "search/ask.h"

enum {
	/* A fault that shows in half of the runs hides from 8 of them once in 256 times. */
	RUNS_TO_CLEAR_BAD = 8,
	RUNS_TO_CONDEMN_GOOD = 8,
	RUNS_TO_CONDEMN_EVIDENT = 3,
	RUNS_TO_CALL_SPOILT = 10,
	RUNS_TO_CALL_RARE = 30,
	RAREST_FAILURE = 10, /* one run in so many */
	RUNS_WHEN_IMPATIENT = 2,
	TWIN_RUNS_TO_CONDEMN = 2,
	TIMED_RUNS_FOR_BASELINE = 3,
};

static const double sure_of_flakiness = 0.99;
static const double tolerable_doubt = 0.02;

static guint runs_of(const Mix *mix, Script script)
{
	return mix->outcomes[script]->len;
}

static guint patience(const Search *search, guint runs)
{
	return search->options.impatient || search->good == search->bad ? RUNS_WHEN_IMPATIENT
									: runs;
}

static gboolean run_end(const Question *question, Mix *end)
{
	return judge_run(question, end, PURPOSE_ENDS);
}

static gboolean run_both(const Question *question)
{
	run_end(question, question->good);
	return run_end(question, question->bad);
}

static guint count_status(const Mix *mix, Status status)
{
	const GPtrArray *outcomes = mix->outcomes[SCRIPT_FAILING];
	guint count = 0;

	for (guint i = 0; i < outcomes->len; i++)
		count += ((const Outcome *)outcomes->pdata[i])->status == status;
	return count;
}

static gboolean is_untestable(const Mix *end)
{
	return count_status(end, STATUS_UNTESTABLE) == runs_of(end, SCRIPT_FAILING);
}

static gboolean give_up_untestable(const Question *question, const Mix *end)
{
	const char *obstacle = judge_obstacle(question, end);

	return findings_give_up(question->search->findings, VERDICT_INCONCLUSIVE,
				"The %s environment cannot be tested: %s", end->label,
				obstacle ? obstacle : "the case says so");
}

/* Each check gives FALSE while it waits, and the findings a reason if it ends the search. */

/* What kept it from being tested before a resume may have been mended since. */
static gboolean wants_first_run(const Mix *end)
{
	return is_untestable(end) && end->recalled == runs_of(end, SCRIPT_FAILING);
}

static gboolean check_testable(Question *question)
{
	if (wants_first_run(question->good))
		run_end(question, question->good);
	if (wants_first_run(question->bad))
		run_end(question, question->bad);
	if (wants_first_run(question->good) || wants_first_run(question->bad))
		return FALSE;

	if (is_untestable(question->bad))
		return give_up_untestable(question, question->bad);
	return !is_untestable(question->good) || give_up_untestable(question, question->good);
}

/* Waiting out timeouts is dear, a module is not missing by chance, and a fix may not exist yet. */
static guint runs_to_condemn(const Question *question, const char *signature)
{
	if (question->seeks_fix || strcmp(signature, SIGNATURE_TIMEOUT) == 0 ||
	    signature_is_missing_package(signature))
		return RUNS_TO_CONDEMN_EVIDENT;
	return RUNS_TO_CONDEMN_GOOD;
}

static gboolean check_good_passes(Question *question)
{
	Findings *findings = question->search->findings;
	Mix *good = question->good;
	guint runs = runs_of(good, SCRIPT_FAILING);

	if (count_status(good, STATUS_PASS) > 0)
		return TRUE;

	const Outcome *failure = judge_typical_failure(question, good);
	const char *how = failure->reason ? failure->reason : failure->signature;
	if (runs < patience(question->search, runs_to_condemn(question, failure->signature)))
		return run_end(question, good);

	gboolean swapped = count_status(question->bad, STATUS_FAIL) == 0;
	if (question->seeks_fix)
		return findings_give_up(
			findings, VERDICT_GOOD_FAILS,
			"No fix was found: the newer end failed all %u runs: %s%s", runs, how,
			swapped ? ". The broken one passed, so try it as --good" : "");
	return findings_give_up(findings, VERDICT_GOOD_FAILS,
				"The good environment failed all %u runs: %s%s", runs, how,
				swapped ? ". The bad one passed, so the two may be swapped" : "");
}

/* The ends take turns, so that a busy spell of the machine falls on both. */
static gboolean check_baseline(Question *question)
{
	if (question->search->options.slower <= 0 ||
	    judge_timed_runs(question->good) >= TIMED_RUNS_FOR_BASELINE)
		return TRUE;
	if (runs_of(question->bad, SCRIPT_FAILING) < TIMED_RUNS_FOR_BASELINE)
		return run_both(question);
	return run_end(question, question->good);
}

static gboolean check_twin_passes(Question *question)
{
	Mix *bad = question->bad;

	if (!question->search->options.has_twin || count_status(bad, STATUS_FAIL) == 0)
		return TRUE;
	if (runs_of(bad, SCRIPT_TWIN) > 0 && !judge_twin_fails(bad))
		return TRUE;
	if (runs_of(bad, SCRIPT_TWIN) < TWIN_RUNS_TO_CONDEMN)
		return ask_run(question->search, bad, SCRIPT_TWIN, PURPOSE_ENDS);

	const Outcome *twin = bad->outcomes[SCRIPT_TWIN]->pdata[0];
	return findings_give_up(
		question->search->findings, VERDICT_INCONCLUSIVE,
		"The working twin fails too in the %s environment, which therefore "
		"cannot judge the case: %s. To find what broke the twin, add --twin",
		bad->label, twin->signature ? twin->signature : "it is untestable");
}

static gboolean check_bad_fails(Question *question)
{
	Search *search = question->search;
	Tally tally = judge_tally(question, question->bad);
	guint runs = tally.passes + tally.others;

	if (tally.failures > 0)
		return TRUE;
	if (runs < patience(search, RUNS_TO_CLEAR_BAD))
		return run_end(question, question->bad);
	if (tally.passes == 0)
		return findings_give_up(
			search->findings, VERDICT_NOT_REPRODUCED,
			"The %s environment fails, but not in the way asked for: %s",
			question->bad->label, judge_obstacle(question, question->bad));
	if (search->options.slower > 0)
		return findings_give_up(
			search->findings, VERDICT_NOT_REPRODUCED,
			"The %s environment was not %g times slower in any of %u runs",
			question->bad->label, search->options.slower, runs);
	return findings_give_up(search->findings, VERDICT_NOT_REPRODUCED,
				"The %s environment did not show the failure in any of %u runs",
				question->bad->label, runs);
}

static gboolean check_good_lasts(Question *question)
{
	const GPtrArray *outcomes = question->good->outcomes[SCRIPT_FAILING];
	guint passes = count_status(question->good, STATUS_PASS);

	if (outcomes->len < passes + RUNS_TO_CALL_SPOILT ||
	    question->good->recalled == outcomes->len)
		return TRUE;
	for (guint i = 0; i < passes; i++) {
		if (((const Outcome *)outcomes->pdata[i])->status != STATUS_PASS)
			return TRUE;
	}
	return findings_give_up(
		question->search->findings, VERDICT_INCONCLUSIVE,
		"The %s environment passed at first, and has failed every run since. "
		"A run may leave something behind that breaks the next",
		question->good->label);
}

static gboolean check_frequent(Question *question)
{
	Tally bad = judge_tally(question, question->bad);

	if (tally_judged(bad) < RUNS_TO_CALL_RARE ||
	    bad.failures * RAREST_FAILURE >= tally_judged(bad))
		return TRUE;
	return findings_give_up(
		question->search->findings, VERDICT_INCONCLUSIVE,
		"The %s environment failed only %u of %u runs, too few to search by. "
		"Let the case repeat its work until it fails",
		question->bad->label, bad.failures, tally_judged(bad));
}

static gboolean check_related(Question *question)
{
	double unrelated = noise_chance_unrelated(&question->noise);

	/* While no environment has disagreed with itself, the confirmation is check enough. */
	if (!question->noise.seen ||
	    (question->good != question->bad && unrelated < tolerable_doubt))
		return TRUE;
	if (question->good != question->bad && unrelated < sure_of_flakiness)
		return run_both(question);

	Tally good = judge_tally(question, question->good);
	Tally bad = judge_tally(question, question->bad);
	return findings_give_up(question->search->findings, VERDICT_FLAKY,
				"The failures do not follow the environment: %s failed %u of %u "
				"runs, and %s failed %u of %u",
				question->good->label, good.failures, tally_judged(good),
				question->bad->label, bad.failures, tally_judged(bad));
}

static const char *learn_signature(const Question *question)
{
	const Outcome *failure = judge_typical_failure(question, question->bad);

	return failure && !question->seeks_fix ? judge_signature(question, failure) : NULL;
}

gboolean ends_settle(Question *question, const char *signature, gboolean *differ)
{
	static gboolean (*const checks[])(Question *) = {
		check_testable,  check_good_passes, check_baseline, check_twin_passes,
		check_bad_fails, check_good_lasts,  check_frequent, check_related,
	};

	question_set_signature(question, signature ? signature : learn_signature(question));
	*differ = FALSE;
	for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
		if (!checks[i](question))
			return FALSE;
		if (question->search->findings->reason)
			return TRUE;
	}
	*differ = TRUE;
	return TRUE;
}

static void take_as_good(Search *search, Mix *mix, guint waypoint)
{
	search->good = mix;
	search->findings->good_waypoint = (int)waypoint;
}

gboolean ends_find_good(Search *search)
{
	Question question;

	search->good = NULL;
	question_init(&question, search, NULL, search->bad);
	if (runs_of(search->bad, SCRIPT_FAILING) == 0)
		return run_end(&question, search->bad);
	if (is_untestable(search->bad))
		return give_up_untestable(&question, search->bad);
	if (!check_bad_fails(&question))
		return FALSE;

	for (guint i = 0; i < search->options.waypoints && !search->findings->reason; i++) {
		const Inquiry *earlier = ask_waypoint(search, i);

		if (!earlier)
			return FALSE;
		if (!earlier->mix || earlier->mix == search->bad)
			continue;
		if (runs_of(earlier->mix, SCRIPT_FAILING) == 0)
			return run_end(&question, earlier->mix);
		if (count_status(earlier->mix, STATUS_PASS) == 0)
			continue;
		/* One that also fails may have passed by luck, so it is only the last resort. */
		take_as_good(search, earlier->mix, i);
		if (count_status(earlier->mix, STATUS_FAIL) == 0)
			break;
	}
	if (search->good || search->findings->reason)
		return TRUE;
	return findings_give_up(search->findings, VERDICT_INCONCLUSIVE,
				"No earlier date was found on which the case passes. Name a good "
				"environment with --good");
}
