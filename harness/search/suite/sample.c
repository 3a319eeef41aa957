#include "search/suite/sample.h"

#include "model/same_failure.h"

enum {
	TESTS_OF_EACH_KIND = 2,
	LARGEST_SAMPLE = 40,
};

/* In seconds: what is too little to matter beside a runner's start, and what any test costs. */
static const double quick_enough = 5;
static const double cost_of_a_report = 0.05;

typedef enum {
	CONDUCT_STEADY,
	CONDUCT_FAILS_OTHERWISE, /* so that some environments cannot judge it */
	CONDUCT_ERRATIC,         /* it has both passed and failed in one environment */
} Conduct;

static guint count_of(GHashTable *counts, const Regression *regression)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(counts, regression->failure->signature));
}

static guint count_one_more(GHashTable *counts, const Regression *regression)
{
	guint count = count_of(counts, regression) + 1;

	g_hash_table_insert(counts, regression->failure->signature, GUINT_TO_POINTER(count));
	return count;
}

static int compare_regressions(const void *first, const void *second, void *counts)
{
	const Regression *a = first;
	const Regression *b = second;
	int by_count = (int)count_of(counts, b) - (int)count_of(counts, a);

	return by_count ? by_count : (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

void sample_sort(GArray *regressions)
{
	g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < regressions->len; i++)
		count_one_more(counts, &g_array_index(regressions, Regression, i));
	g_array_sort_with_data(regressions, compare_regressions, counts);
}

GPtrArray *sample_take(const GArray *regressions)
{
	g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *sample = g_ptr_array_new();
	double seconds = 0;

	for (guint i = 0; i < regressions->len; i++)
		seconds += g_array_index(regressions, Regression, i).seconds + cost_of_a_report;
	for (guint i = 0; i < regressions->len; i++) {
		Regression *regression = &g_array_index(regressions, Regression, i);

		if (seconds <= quick_enough ||
		    (sample->len < LARGEST_SAMPLE &&
		     count_one_more(counts, regression) <= TESTS_OF_EACH_KIND))
			g_ptr_array_add(sample, regression);
	}
	return sample;
}

static Conduct find_conduct(const Search *search, const Regression *regression)
{
	g_autofree Tally *tallies = g_new0(Tally, search->numbered->len + 1);
	Conduct conduct = CONDUCT_STEADY;

	for (guint i = 0; i < search->history->len; i++) {
		const Run *run = search->history->pdata[i];
		const TestResults *tests = run->trial ? run->trial->outcome->tests : NULL;
		const TestResult *result = tests ? tests_get(tests, regression->id) : NULL;
		Tally *tally = &tallies[run->candidate->number];

		if (!result || run->trial->taken_back)
			continue;
		tally->passes += result->state == TEST_PASSED;
		tally->failures += result->state == TEST_FAILED;
		if (tally->passes > 0 && tally->failures > 0)
			return CONDUCT_ERRATIC;
		if (result->failure && !same_failure(result->failure, regression->failure))
			conduct = CONDUCT_FAILS_OTHERWISE;
	}
	return conduct;
}

const Regression *sample_choose(const Search *search, const GPtrArray *sample)
{
	const Regression *best = sample->pdata[0];
	Conduct best_conduct = find_conduct(search, best);

	for (guint i = 1; i < sample->len && best_conduct != CONDUCT_STEADY; i++) {
		Conduct conduct = find_conduct(search, sample->pdata[i]);

		if (conduct < best_conduct) {
			best = sample->pdata[i];
			best_conduct = conduct;
		}
	}
	return best;
}
