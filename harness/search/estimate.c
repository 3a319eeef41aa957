#include "search/estimate.h"

#include "search/suite/whole.h"

#include <math.h>

enum {
	USUAL_RUNS_OF_A_BOUNDARY = 6,
	RUNS_AFTER_A_BOUNDARY = 2, /* for its context, and the pin */
	RUNS_FOR_ANOTHER_KIND = 14,
};

/* A countdown is begun anew once it is below this share of what the plan expects. */
static const double least_share = 0.6;

double estimate_confirming(const Question *question, Tally healthy, Tally faulty, double bar)
{
	double doubt = 1 - noise_chance_boundary(&question->noise, healthy, faulty);
	double runs =
		(double)USUAL_RUNS_OF_A_BOUNDARY - tally_judged(healthy) - tally_judged(faulty);

	if (question->noise.seen && doubt > 0)
		runs = MAX(runs, RUNS_FOR_A_NOISY_BIT * log2(doubt / (1 - bar)));
	return MAX(runs, 1) + RUNS_AFTER_A_BOUNDARY;
}

double estimate_other_kinds(const GArray *regressions)
{
	g_autoptr(GHashTable) kinds = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < regressions->len; i++)
		g_hash_table_add(kinds,
				 g_array_index(regressions, Regression, i).failure->signature);

	/* The more kinds there are, the more of them share a cause. */
	double others = g_hash_table_size(kinds) - 1.0;
	return RUNS_FOR_ANOTHER_KIND * MIN(others, sqrt(2 * others));
}

/* The plan asks for these on its way, before it comes to the step that the search is at. */
static gboolean is_aside(const Search *search)
{
	const Request *next = search->open->len > 0 ? search->open->pdata[0] : NULL;

	return next && next->kind == REQUEST_RUN &&
	       (next->purpose == PURPOSE_CONTROL || next->script == SCRIPT_TWIN);
}

/* The plan expects as much after a repeat as before it, so the runs are counted down as well. */
guint search_runs_left(const Search *search)
{
	const GPtrArray *trials = search->trials;
	guint planned = (guint)lround(search->runs_left + search->runs_later);

	if (trials->len == 0)
		return planned;

	guint counted = ((const Trial *)trials->pdata[trials->len - 1])->runs_left;
	if (is_aside(search))
		return MAX(counted, RUNS_AFTER_A_BOUNDARY);
	return counted < planned && counted >= least_share * planned ? counted : planned;
}
