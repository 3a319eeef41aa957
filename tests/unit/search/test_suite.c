/* Random suites in random worlds. Each test is broken by some of the world's causes, or by none. */
#include "model/tests.h"
#include "plant.h"

enum {
	WORLDS = 30,
	ALWAYS_RED = 1 << 8,
	FLAKY = 1 << 9,
};

typedef struct {
	World *world;
	GArray *weaknesses; /* by test: a bit for each fault that breaks it, and those above */
	double seconds;     /* of each test */
	guint whole_runs;
	guint tests_run;
	guint most_left; /* of the estimates */
} Suite;

static guint weakness_of(const Suite *suite, const char *id)
{
	return g_array_index(suite->weaknesses, guint, g_ascii_strtoull(id, NULL, 10));
}

static gboolean holds(const Fault *fault, const int *positions)
{
	Range range = fault->ranges[0];

	return range.lowest <= positions[range.project] &&
	       positions[range.project] <= range.highest;
}

static void run_test(Suite *suite, const int *positions, const char *id, TestResults *tests)
{
	guint weakness = weakness_of(suite, id);
	const char *signature = weakness & ALWAYS_RED ? "NotImplementedError" : NULL;

	for (guint i = 0; i < suite->world->faults->len && !signature; i++) {
		const Fault *fault = &g_array_index(suite->world->faults, Fault, i);

		if (weakness & (1U << i) && holds(fault, positions))
			signature = fault->signature;
	}
	if (weakness & FLAKY && g_rand_double(suite->world->random) < 0.3)
		signature = "TimeoutError";

	Outcome *failure = signature ? outcome_new(STATUS_FAIL) : NULL;
	if (failure)
		failure->signature = g_strdup(signature);
	tests_add(tests, id, failure ? TEST_FAILED : TEST_PASSED, suite->seconds, failure);
	suite->tests_run++;
}

static Outcome *run_suite(Suite *suite, const Request *request)
{
	g_autofree int *positions = world_positions(suite->world, request->manifest);
	TestResults *tests = tests_new(request->tests != NULL);

	for (char **id = request->tests; id && *id; id++)
		run_test(suite, positions, *id, tests);
	for (guint i = 0; !request->tests && i < suite->weaknesses->len; i++) {
		g_autofree char *id = g_strdup_printf("%u", i);

		run_test(suite, positions, id, tests);
	}
	suite->whole_runs += !request->tests;

	Outcome *outcome = outcome_new(tests_count(tests, TEST_FAILED) ? STATUS_FAIL : STATUS_PASS);
	outcome->signature = outcome->status == STATUS_FAIL ? g_strdup("exit status 1") : NULL;
	outcome->tests = tests;
	return outcome;
}

static Bisection *bisect_suite(Suite *suite)
{
	g_autoptr(Manifest) good = world_end(suite->world, FALSE);
	g_autoptr(Manifest) bad = world_end(suite->world, TRUE);
	g_autoptr(Search) search =
		search_new(&(SearchOptions){ .good = good, .bad = bad, .by_test = TRUE });

	for (;;) {
		g_autoptr(GPtrArray) requests = search_next(search);

		if (requests->len == 0)
			return search_result(search);

		const Request *request = requests->pdata[0];
		g_autoptr(Outcome) outcome =
			request->kind == REQUEST_RUN ? run_suite(suite, request) : NULL;
		if (outcome)
			search_answer_run(search, request, outcome);
		else
			world_answer(suite->world, search, request);
	}
}

/* A bit for each fault whose boundary one of the cause's changes crosses. */
static guint crossed_by(const World *world, const Cause *cause)
{
	guint crossed = 0;

	for (guint i = 0; i < cause->blames->len; i++) {
		const Change *change = ((const Blame *)cause->blames->pdata[i])->change;

		for (guint j = 0; j < world->faults->len; j++) {
			Range range = g_array_index(world->faults, Fault, j).ranges[0];

			if (range.project == project_of(change_subject(change)) &&
			    position_of(change->from) < range.lowest &&
			    position_of(change->to) >= range.lowest)
				crossed |= 1U << j;
		}
	}
	return crossed;
}

static void check_answer(const Suite *suite, const Bisection *result)
{
	g_autoptr(GHashTable) explained = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < result->causes->len; i++) {
		const Cause *cause = result->causes->pdata[i];

		for (char **id = cause->tests; *id; id++) {
			g_assert_cmpuint(weakness_of(suite, *id) & crossed_by(suite->world, cause),
					 !=, 0);
			g_hash_table_add(explained, *id);
		}
	}
	for (guint i = 0; i < suite->weaknesses->len; i++) {
		g_autofree char *id = g_strdup_printf("%u", i);
		guint weakness = weakness_of(suite, id);

		if (weakness == ALWAYS_RED)
			g_assert_true(g_ptr_array_find_with_equal_func(result->already_failing, id,
								       g_str_equal, NULL));
		else if (weakness != FLAKY)
			g_assert_cmpint(g_hash_table_contains(explained, id), ==, weakness != 0);
	}
}

/* The tests take turns at the given weaknesses. */
static void try_suite(Suite *suite, guint32 seed, const guint *kinds, guint kind_count, guint size)
{
	g_autoptr(World) world = plant_world("two-causes", seed);
	g_autoptr(GArray) weaknesses = g_array_new(FALSE, FALSE, sizeof(guint));

	for (guint i = 0; i < size; i++)
		g_array_append_val(weaknesses, kinds[i % kind_count]);
	suite->world = world;
	suite->weaknesses = weaknesses;

	g_autoptr(Bisection) result = bisect_suite(suite);
	check_answer(suite, result);
	for (guint i = 0; i < result->trials->len; i++)
		suite->most_left =
			MAX(suite->most_left, ((const Trial *)result->trials->pdata[i])->runs_left);
}

static void test_two_causes(void)
{
	static const guint kinds[] = { 0, 1, 2, 1 | 2, ALWAYS_RED };

	for (guint32 seed = 0; seed < WORLDS; seed++) {
		Suite suite = { .seconds = seed % 2 };

		try_suite(&suite, seed, kinds, G_N_ELEMENTS(kinds), 40);
		g_assert_cmpuint(suite.whole_runs, <=, 4);
	}
}

static void test_beside_flaky_tests(void)
{
	static const guint kinds[] = { FLAKY, 0, 1, 2 };

	for (guint32 seed = 0; seed < WORLDS; seed++)
		try_suite(&(Suite){ .seconds = seed % 2 }, seed, kinds, G_N_ELEMENTS(kinds), 16);
}

static void test_large_suite(void)
{
	static const guint kinds[] = { 0, 0, 0, 0, 0, 0, 0, 0, 1, 2 };
	Suite suite = { .seconds = 1 };

	try_suite(&suite, 0, kinds, G_N_ELEMENTS(kinds), 10000);
	/* Three whole runs, and a dozen at most of the tests that regressed. */
	g_assert_cmpuint(suite.tests_run, <=, 3 * 10000 + 12 * 2000);
}

static void test_estimate_counts_other_kinds(void)
{
	static const guint kinds[] = { 1, 2 };
	Suite one = { 0 };
	Suite two = { 0 };

	try_suite(&one, 50, kinds, 1, 4);
	try_suite(&two, 50, kinds, 2, 4);
	g_assert_cmpuint(two.most_left, >=, one.most_left + 10);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/search/suite/two-causes", test_two_causes);
	g_test_add_func("/search/suite/beside-flaky-tests", test_beside_flaky_tests);
	g_test_add_func("/search/suite/large", test_large_suite);
	g_test_add_func("/search/suite/estimate", test_estimate_counts_other_kinds);
	return g_test_run();
}
