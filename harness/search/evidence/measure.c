#include "search/evidence/measure.h"

#include "search/evidence/outputs.h"
#include "search/evidence/pace.h"

#include <signal.h>

enum {
	RUNS_FOR_BASELINE = 3,
	/* A value, such as a rounded duration, may be the same in a few runs by chance. */
	RUNS_TO_TRUST_OUTPUT = 6,
	RUNS_TO_TRUST_WAVERING_OUTPUT = 12,
};

static MeasureKind kind_of(const Search *search)
{
	return search->good ? search->options.measure.kind : MEASURE_NONE;
}

Standing measure_run(Search *search, const Run *run)
{
	if (kind_of(search) == MEASURE_NONE)
		return STANDING_LIKE_GOOD;
	if (kind_of(search) == MEASURE_OUTPUT)
		return outputs_difference(search, run->outcome) ? STANDING_WORSE
								: STANDING_LIKE_GOOD;
	return pace_of(run, search->good, &search->options.measure);
}

const char *measure_signature(const Search *search)
{
	static const char *const signatures[] = {
		[MEASURE_TIME] = SIGNATURE_SLOWDOWN,
		[MEASURE_MEMORY] = SIGNATURE_MEMORY,
		[MEASURE_OUTPUT] = SIGNATURE_CHANGED,
	};

	return signatures[kind_of(search)];
}

/* The kernel ends a process with SIGKILL when memory runs out, but so may anyone else. */
static gboolean ran_out_of_memory(const Search *search, const Outcome *failure)
{
	gint64 usual = 0;

	for (guint i = 0; i < candidate_count(search->good, SCRIPT_FAILING); i++) {
		const Outcome *good = candidate_outcome(search->good, SCRIPT_FAILING, i);

		if (good->status == STATUS_PASS)
			usual = MAX(usual, good->peak_memory);
	}
	if (outcome_crash_signal(failure) == SIGKILL)
		return usual > 0 && (double)failure->peak_memory >=
					    search->options.measure.factor * (double)usual;

	/* NumPy's is _ArrayMemoryError. A device's OutOfMemoryError is about other memory. */
	const Exception *exception = outcome_exception(failure);
	return exception_is(exception, "MemoryError") ||
	       exception_is(exception, "_ArrayMemoryError");
}

gboolean measure_ran_out(const Search *search, const Outcome *failure)
{
	if (failure->by_pattern)
		return FALSE;
	if (kind_of(search) == MEASURE_MEMORY)
		return ran_out_of_memory(search, failure);
	return kind_of(search) == MEASURE_TIME && outcome_timed_out(failure);
}

gboolean measure_has_baseline(const Search *search)
{
	if (kind_of(search) == MEASURE_NONE)
		return TRUE;
	if (kind_of(search) == MEASURE_OUTPUT)
		return outputs_count(search->good) >= RUNS_FOR_BASELINE;
	return pace_count_timed(search->good) >= RUNS_FOR_BASELINE;
}

static gboolean good_passed_after(const Search *search, const Run *run)
{
	for (guint i = 0; i < candidate_count(search->good, SCRIPT_FAILING); i++) {
		const Run *control = candidate_run(search->good, SCRIPT_FAILING, i);

		if (control->round > run->round && control->outcome->status == STATUS_PASS)
			return TRUE;
	}
	return FALSE;
}

static guint runs_to_trust_output(Search *search)
{
	for (guint i = 0; i < search->numbered->len; i++) {
		if (outputs_waver(search, search->numbered->pdata[i]))
			return RUNS_TO_TRUST_WAVERING_OUTPUT;
	}
	return RUNS_TO_TRUST_OUTPUT;
}

/* A machine may have slowed, and a clock may have reached its next minute. */
gboolean measure_wants_control(Search *search, const Candidate *candidate)
{
	const Run *latest = candidate_last_run(candidate, SCRIPT_FAILING);

	if (kind_of(search) == MEASURE_NONE || !latest)
		return FALSE;
	if (kind_of(search) != MEASURE_OUTPUT)
		return !pace_is_bracketed(latest, search->good, &search->options.measure);
	return outputs_difference(search, latest->outcome) &&
	       (!good_passed_after(search, latest) ||
		outputs_count(search->good) < runs_to_trust_output(search));
}

void measure_trial(Search *search, const Run *run)
{
	Trial *trial = run->trial;

	if (kind_of(search) == MEASURE_NONE || !trial || run->script != SCRIPT_FAILING ||
	    run->outcome->status != STATUS_PASS)
		return;
	trial->worse =
		measure_run(search, run) != STANDING_LIKE_GOOD ? measure_signature(search) : NULL;
	measurement_free(trial->measured);
	trial->measured = kind_of(search) == MEASURE_OUTPUT
				  ? measurement_copy(outputs_difference(search, run->outcome))
				  : pace_measure(run, search->good, &search->options.measure);
}

void measure_conclude(Search *search, GPtrArray *notes)
{
	char *ignored = kind_of(search) == MEASURE_OUTPUT ? outputs_tell_variation(search) : NULL;

	for (guint i = 0; i < search->history->len; i++)
		measure_trial(search, search->history->pdata[i]);
	if (ignored)
		g_ptr_array_add(notes, ignored);
}

Measurement *measure_boundary(Pair pair, gboolean seeks_fix)
{
	const Candidate *side = seeks_fix ? pair.before : pair.after;

	for (guint i = candidate_count(side, SCRIPT_FAILING); i-- > 0;) {
		const Trial *trial = candidate_run(side, SCRIPT_FAILING, i)->trial;

		if (trial->worse)
			return measurement_copy(trial->measured);
	}
	return NULL;
}

char *measure_tell_no_worse(const Search *search)
{
	double factor = search->options.measure.factor;

	if (kind_of(search) == MEASURE_TIME)
		return g_strdup_printf("was not %g times slower", factor);
	if (kind_of(search) == MEASURE_MEMORY)
		return g_strdup_printf("did not need %g times the memory", factor);
	return g_strdup(kind_of(search) == MEASURE_OUTPUT ? "did not give different output"
							  : "did not show the failure");
}
