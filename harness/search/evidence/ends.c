#include "search/evidence/ends.h"

#include "search/ask.h"
#include "search/evidence/measure.h"
#include "search/evidence/outputs.h"

enum {
	/* A fault that shows in half of the runs hides from 8 of them once in 256 times. */
	RUNS_TO_CLEAR_BAD = 8,
	RUNS_TO_CONDEMN_GOOD = 8,
	RUNS_TO_CONDEMN_EVIDENT = 3,
	RUNS_TO_CALL_RARE = 30,
	RAREST_FAILURE = 10, /* one run in so many */
	RUNS_WHEN_IMPATIENT = 2,
	TWIN_RUNS_TO_CONDEMN = 2,
	BAD_RUNS_BESIDE_BASELINE = 3,
};

static const double sure_of_flakiness = 0.99;
static const double tolerable_doubt = 0.02;

static guint patience(const Search *search, guint runs)
{
	const SearchOptions *options = &search->options;

	return options->impatient || options->installs_only || search->good == search->bad
		       ? RUNS_WHEN_IMPATIENT
		       : runs;
}

static Step run_end(const Question *question, Candidate *end)
{
	return judge_run(question, end, PURPOSE_ENDS);
}

static Step run_both(const Question *question)
{
	run_end(question, question->good);
	return run_end(question, question->bad);
}

static guint count_status(const Candidate *candidate, Status status)
{
	guint count = 0;

	for (guint i = 0; i < candidate_count(candidate, SCRIPT_FAILING); i++)
		count += candidate_outcome(candidate, SCRIPT_FAILING, i)->status == status;
	return count;
}

static gboolean is_untestable(const Candidate *end)
{
	return count_status(end, STATUS_UNTESTABLE) == candidate_count(end, SCRIPT_FAILING);
}

static Step give_up_untestable(const Question *question, const Candidate *end)
{
	const char *obstacle = judge_obstacle(question, end);

	return findings_give_up(question->search->findings, VERDICT_INCONCLUSIVE,
				"The %s environment cannot be tested: %s", end->label,
				obstacle ? obstacle : "the case reported that it cannot run there");
}

/* What kept it from being tested before a resume may have been mended since. */
static gboolean wants_first_run(const Candidate *end)
{
	return is_untestable(end) && candidate_count_fresh(end) == 0;
}

static gboolean compares_output(const Question *question)
{
	return question->search->options.measure.kind == MEASURE_OUTPUT;
}

/* Until the good end has run twice, every timestamp in the output would look like a change. */
static Step check_good_repeats(Question *question)
{
	guint runs = candidate_count(question->good, SCRIPT_FAILING);

	if (compares_output(question) && runs < 2 && outputs_count(question->good) == runs)
		return run_end(question, question->good);
	return STEP_DONE;
}

static Step check_testable(Question *question)
{
	if (wants_first_run(question->good))
		run_end(question, question->good);
	if (wants_first_run(question->bad))
		run_end(question, question->bad);
	if (wants_first_run(question->good) || wants_first_run(question->bad))
		return STEP_WAITING;

	if (is_untestable(question->bad))
		return give_up_untestable(question, question->bad);
	if (is_untestable(question->good))
		return give_up_untestable(question, question->good);
	return STEP_DONE;
}

/* Fewer runs for a timeout (slow), a missing module (never chance) or a fix (may not exist). */
static guint runs_to_condemn(const Question *question, const Outcome *failure)
{
	if (question->seeks_fix || outcome_timed_out(failure) || outcome_lacks_package(failure) ||
	    failure->unbuilt)
		return RUNS_TO_CONDEMN_EVIDENT;
	return RUNS_TO_CONDEMN_GOOD;
}

static Step check_good_passes(Question *question)
{
	Findings *findings = question->search->findings;
	Candidate *good = question->good;
	guint runs = candidate_count(good, SCRIPT_FAILING);

	if (count_status(good, STATUS_PASS) > 0)
		return STEP_DONE;

	const Outcome *failure = judge_typical_failure(question, good);
	const char *how = outcome_summary(failure);
	if (runs < patience(question->search, runs_to_condemn(question, failure)))
		return run_end(question, good);
	/* It may have failed for an outage, which has ended since. */
	if (candidate_count_fresh(good) < RUNS_TO_CONDEMN_EVIDENT &&
	    !question->search->options.impatient && good != question->bad)
		return run_end(question, good);

	gboolean swapped = count_status(question->bad, STATUS_FAIL) == 0;
	if (question->seeks_fix)
		return findings_give_up(
			findings, VERDICT_GOOD_FAILS,
			"No fix was found: the newer environment failed all %u runs: %s%s", runs,
			how, swapped ? ". The broken one passed, so try it as --good" : "");
	return findings_give_up(findings, VERDICT_GOOD_FAILS,
				"The good environment failed all %u runs: %s%s", runs, how,
				swapped ? ". The bad one passed, so the two may be swapped" : "");
}

/* The ends take turns, so that a busy spell of the machine falls on both. */
static Step check_baseline(Question *question)
{
	if (measure_has_baseline(question->search))
		return STEP_DONE;
	if (!compares_output(question) &&
	    candidate_count(question->bad, SCRIPT_FAILING) < BAD_RUNS_BESIDE_BASELINE)
		return run_both(question);
	return run_end(question, question->good);
}

static Step check_comparable(Question *question)
{
	Search *search = question->search;
	const char *growing = outputs_find_growing(question->good);

	if (growing)
		return findings_give_up(search->findings, VERDICT_INCONCLUSIVE,
					"Each run appends to %s, which all runs share here. Make "
					"the command delete that file first",
					growing);
	if (!compares_output(question) || outputs_have_steady_value(search) ||
	    judge_tally(question, question->bad).failures > 0)
		return STEP_DONE;
	return findings_give_up(search->findings, VERDICT_INCONCLUSIVE,
				"There is nothing to compare: the output of the %s environment is "
				"empty, or every value in it changes from run to run",
				question->good->label);
}

static Step check_twin_passes(Question *question)
{
	Candidate *bad = question->bad;

	if (!question->search->options.has_twin || count_status(bad, STATUS_FAIL) == 0)
		return STEP_DONE;
	if (candidate_count(bad, SCRIPT_TWIN) > 0 && !judge_twin_fails(bad))
		return STEP_DONE;
	if (candidate_count(bad, SCRIPT_TWIN) < TWIN_RUNS_TO_CONDEMN)
		return ask_run(question->search, bad, SCRIPT_TWIN, PURPOSE_ENDS);

	const Outcome *twin = candidate_outcome(bad, SCRIPT_TWIN, 0);
	return findings_give_up(
		question->search->findings, VERDICT_INCONCLUSIVE,
		"The twin (working.py) fails in the %s environment too, so the case cannot be "
		"tested there: %s. To find what broke the twin, add --twin",
		bad->label, twin->signature ? twin->signature : "it is untestable");
}

static void suggest_comparing(GString *text, const Question *question)
{
	g_autoptr(Measurement) number = outputs_compare_logs(question->good, question->bad);
	g_autofree char *shown = number ? measurement_to_text(number) : NULL;

	if (shown)
		g_string_append_printf(text,
				       ". But the two environments print different numbers: %s. To "
				       "find the release that changed them, add --compare stdout",
				       shown);
}

/* The caller owns the text. */
static char *tell_no_failure(const Question *question, Tally tally)
{
	const char *label = question->bad->label;
	guint runs = tally.passes + tally.others;

	if (question->search->options.installs_only && tally.passes > 0)
		return g_strdup_printf(
			"The %s environment installs. To bisect a failure after that, "
			"give a script, or a command after '--'",
			label);
	if (tally.passes == 0)
		return g_strdup_printf("The %s environment fails, but not with the failure that is "
				       "being searched for: %s",
				       label, judge_obstacle(question, question->bad));

	g_autofree char *no_worse = measure_tell_no_worse(question->search);
	GString *text = g_string_new(NULL);

	g_string_printf(text, "The %s environment %s in any of %u runs", label, no_worse, runs);
	if (question->good && question->search->options.measure.kind == MEASURE_NONE)
		suggest_comparing(text, question);
	return g_string_free(text, FALSE);
}

static Step check_bad_fails(Question *question)
{
	Search *search = question->search;
	const GPtrArray *unswappable = search->options.unswappable;
	Tally tally = judge_tally(question, question->bad);

	if (tally.failures > 0)
		return STEP_DONE;
	if (tally.passes + tally.others < patience(search, RUNS_TO_CLEAR_BAD))
		return run_end(question, question->bad);

	g_autofree char *reason = tell_no_failure(question, tally);
	if (unswappable && unswappable->len > 0)
		return findings_give_up(search->findings, VERDICT_INCONCLUSIVE,
					"%s, but some differences between the environments could "
					"not be reproduced here",
					reason);
	return findings_give_up(search->findings, VERDICT_NOT_REPRODUCED, "%s", reason);
}

static Step check_frequent(Question *question)
{
	Tally bad = judge_tally(question, question->bad);

	if (tally_judged(bad) < RUNS_TO_CALL_RARE ||
	    bad.failures * RAREST_FAILURE >= tally_judged(bad))
		return STEP_DONE;
	return findings_give_up(
		question->search->findings, VERDICT_INCONCLUSIVE,
		"The %s environment failed only %u of %u runs, too rarely to bisect. Make the case "
		"repeat its work in a loop, so that it fails more often",
		question->bad->label, bad.failures, tally_judged(bad));
}

static Step check_related(Question *question)
{
	double unrelated = noise_chance_unrelated(&question->noise);

	/* While no environment has disagreed with itself, the confirmation is check enough. */
	if (!question->noise.seen ||
	    (question->good != question->bad && unrelated < tolerable_doubt))
		return STEP_DONE;
	if (question->good != question->bad && unrelated < sure_of_flakiness)
		return run_both(question);

	Tally good = judge_tally(question, question->good);
	Tally bad = judge_tally(question, question->bad);
	return findings_give_up(question->search->findings, VERDICT_FLAKY,
				"The failures do not depend on the environment: %s failed %u of %u "
				"runs, and %s failed %u of %u",
				question->good->label, good.failures, tally_judged(good),
				question->bad->label, bad.failures, tally_judged(bad));
}

Step ends_check(Question *question, const char *signature)
{
	static Step (*const checks[])(Question *) = {
		check_good_repeats, check_testable,   check_good_passes,
		check_baseline,     check_comparable, check_twin_passes,
		check_bad_fails,    check_frequent,   check_related,
	};

	question_set_signature(question, signature);

	Step step = STEP_DONE;
	for (size_t i = 0; i < G_N_ELEMENTS(checks) && step == STEP_DONE; i++)
		step = checks[i](question);
	return step;
}

static void take_as_good(Search *search, Candidate *candidate, guint waypoint)
{
	search->good = candidate;
	search->findings->good_waypoint = (int)waypoint;
}

Step ends_find_good(Search *search)
{
	Question question;

	search->good = NULL;
	question_init(&question, search, NULL, search->bad);
	if (candidate_count(search->bad, SCRIPT_FAILING) == 0)
		return run_end(&question, search->bad);
	if (is_untestable(search->bad))
		return give_up_untestable(&question, search->bad);

	Step step = check_bad_fails(&question);
	if (step != STEP_DONE)
		return step;

	for (guint i = 0; i < search->options.waypoints; i++) {
		const Query *earlier = ask_waypoint(search, i);

		if (!earlier)
			return STEP_WAITING;
		if (!earlier->candidate || earlier->candidate == search->bad)
			continue;
		if (candidate_count(earlier->candidate, SCRIPT_FAILING) == 0)
			return run_end(&question, earlier->candidate);
		if (count_status(earlier->candidate, STATUS_PASS) == 0)
			continue;
		/* One that also fails may have passed by luck, so it is only the last resort. */
		take_as_good(search, earlier->candidate, i);
		if (count_status(earlier->candidate, STATUS_FAIL) == 0)
			break;
	}
	if (search->good)
		return STEP_DONE;
	return findings_give_up(search->findings, VERDICT_INCONCLUSIVE,
				"No earlier date was found on which the case passes. Name a good "
				"environment with --good");
}
