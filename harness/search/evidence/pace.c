#include "search/evidence/pace.h"

static double cost_of(const Run *run)
{
	return run->outcome->metric > 0 ? run->outcome->metric : run->outcome->seconds;
}

/* A first run also compiles bytecode. Where every run is a first run, every other one counts. */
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

static Neighbours find_neighbours(const Run *run, const Candidate *good)
{
	Neighbours found = { 0 };

	for (guint i = 0; i < candidate_count(good, SCRIPT_FAILING) && found.after <= 0; i++) {
		const Run *other = candidate_run(good, SCRIPT_FAILING, i);

		if (other == run || !is_timed(other))
			continue;
		if (other->round > run->round) {
			found.after = cost_of(other);
		} else {
			found.earlier = found.before;
			found.before = cost_of(other);
		}
	}
	return found;
}

gboolean pace_is_bracketed(const Run *run, const Candidate *good)
{
	return find_neighbours(run, good).after > 0;
}

Pace pace_of(const Run *run, const Candidate *good, double factor)
{
	Neighbours around = find_neighbours(run, good);
	double one = around.before > 0 ? around.before : around.after;
	double other = around.after > 0 ? around.after : one;

	/* Until the good end has run again, a hiccup in its latest run must not hide a slowdown. */
	if (around.after <= 0 && around.earlier > 0)
		one = other = MIN(around.earlier, around.before);
	if (one <= 0 || cost_of(run) < factor * MIN(one, other))
		return PACE_FAST;
	return cost_of(run) >= factor * MAX(one, other) && !is_warm_up(run) ? PACE_SLOW
									    : PACE_UNCLEAR;
}
