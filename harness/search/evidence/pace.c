#include "search/evidence/pace.h"

static double cost_of(const Run *run, const Measure *measure)
{
	if (measure->kind == MEASURE_MEMORY)
		return (double)run->outcome->peak_memory;
	return run->outcome->metric > 0 ? run->outcome->metric : run->outcome->seconds;
}

/* A cold run also compiles bytecode. If all runs are cold, every second one is timed anyway. */
static gboolean is_warm_up(const Run *run)
{
	guint cold_in_a_row = 0;
	const Run *each = NULL;

	for (guint i = 0; each != run; i++) {
		each = candidate_run(run->candidate, SCRIPT_FAILING, i);
		cold_in_a_row =
			each->outcome->cold && each->outcome->metric <= 0 ? cold_in_a_row + 1 : 0;
	}
	return cold_in_a_row % 2 == 1;
}

static gboolean is_timed(const Run *run)
{
	return run->outcome->status == STATUS_PASS && !is_warm_up(run);
}

guint pace_count_timed(const Candidate *candidate)
{
	guint count = 0;

	for (guint i = 0; i < candidate_count(candidate, SCRIPT_FAILING); i++)
		count += is_timed(candidate_run(candidate, SCRIPT_FAILING, i));
	return count;
}

/* What the good end cost around a run. Each is 0 if there was no such run. */
typedef struct {
	double earlier; /* the one before `before` */
	double before;
	double after;
} Neighbours;

static Neighbours find_neighbours(const Run *run, const Candidate *good, const Measure *measure)
{
	Neighbours found = { 0 };

	for (guint i = 0; i < candidate_count(good, SCRIPT_FAILING) && found.after <= 0; i++) {
		const Run *other = candidate_run(good, SCRIPT_FAILING, i);

		if (other == run || !is_timed(other))
			continue;
		if (other->round > run->round) {
			found.after = cost_of(other, measure);
		} else {
			found.earlier = found.before;
			found.before = cost_of(other, measure);
		}
	}
	return found;
}

gboolean pace_is_bracketed(const Run *run, const Candidate *good, const Measure *measure)
{
	return find_neighbours(run, good, measure).after > 0;
}

/* The range of what the good end cost at the time of a run; 0 if that is not known. */
typedef struct {
	double least;
	double most;
} Usual;

static Usual find_usual(const Run *run, const Candidate *good, const Measure *measure)
{
	Neighbours around = find_neighbours(run, good, measure);
	double one = around.before > 0 ? around.before : around.after;
	double other = around.after > 0 ? around.after : one;

	/* Until the good end has run again, a hiccup in its latest run must not hide a slowdown. */
	if (around.after <= 0 && around.earlier > 0)
		one = other = MIN(around.earlier, around.before);
	return (Usual){ MIN(one, other), MAX(one, other) };
}

Standing pace_of(const Run *run, const Candidate *good, const Measure *measure)
{
	Usual usual = find_usual(run, good, measure);
	double cost = cost_of(run, measure);

	if (usual.least <= 0 || cost < measure->factor * usual.least)
		return STANDING_LIKE_GOOD;
	return cost >= measure->factor * usual.most && !is_warm_up(run) ? STANDING_WORSE
									: STANDING_UNCLEAR;
}

Measurement *pace_measure(const Run *run, const Candidate *good, const Measure *measure)
{
	double usual = find_usual(run, good, measure).most;

	if (usual <= 0 && measure->kind != MEASURE_MEMORY)
		return NULL;

	char *was = usual > 0 ? number_to_text(usual) : NULL;
	char *cost = number_to_text(cost_of(run, measure));

	if (measure->kind == MEASURE_MEMORY)
		return measurement_new(g_strdup("peak memory"), was, cost, "bytes");
	if (run->outcome->metric > 0)
		return measurement_new(g_strdup("metric"), was, cost, NULL);
	return measurement_new(g_strdup("time"), was, cost, "s");
}
