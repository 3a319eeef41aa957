/* Properties that hold in every world, whatever its fault. */
#include "plant.h"

enum {
	SEEDS = 12
};

static const Blame *first_blame(const Bisection *result)
{
	g_assert_cmpuint(result->causes->len, >, 0);
	return ((const Cause *)result->causes->pdata[0])->blames->pdata[0];
}

static guint count_runs(const Bisection *result, guint environment, Script script, Status status)
{
	guint count = 0;

	for (guint i = 0; i < result->trials->len; i++) {
		const Trial *trial = result->trials->pdata[i];

		count += trial->environment == environment && trial->script == script &&
			 trial->outcome->status == status;
	}
	return count;
}

static void test_both_sides_run_again(void)
{
	for (guint seed = 0; seed < SEEDS; seed++) {
		g_autoptr(World) world = plant_world("raises", seed);
		g_autoptr(Bisection) result =
			world_bisect(world, (SearchOptions){ .has_twin = TRUE });
		const Blame *blame = first_blame(result);

		g_assert_cmpuint(
			count_runs(result, blame->good.environment, SCRIPT_FAILING, STATUS_PASS),
			>=, 2);
		g_assert_cmpuint(
			count_runs(result, blame->bad.environment, SCRIPT_FAILING, STATUS_FAIL), >=,
			2);
		g_assert_cmpuint(
			count_runs(result, blame->bad.environment, SCRIPT_TWIN, STATUS_PASS), ==,
			1);
	}
}

/* Where every release can be judged, the two that are named are neighbours. */
static void test_names_the_exact_release(void)
{
	for (guint seed = 0; seed < SEEDS; seed++) {
		g_autoptr(World) world = plant_world("silent", seed);
		g_autoptr(Bisection) result = world_bisect(world, (SearchOptions){ 0 });
		const Blame *blame = first_blame(result);

		if (((const Cause *)result->causes->pdata[0])->blames->len > 1)
			continue;
		g_assert_cmpint(position_of(blame->change->to), ==,
				g_array_index(world->faults, Fault, 0).ranges[0].lowest);
		g_assert_cmpint(position_of(blame->change->from), ==,
				position_of(blame->change->to) - 1);
		g_assert_cmpuint(blame->untested->len, ==, 0);
	}
}

static void test_order_of_answers_does_not_matter(void)
{
	for (guint seed = 0; seed < SEEDS; seed++) {
		g_autoptr(World) orderly = plant_world("pair", seed);
		g_autoptr(World) shuffled = plant_world("pair", seed);

		shuffled->shuffles_answers = TRUE;
		g_autoptr(Bisection) one = world_bisect(orderly, (SearchOptions){ .width = 4 });
		g_autoptr(Bisection) other = world_bisect(shuffled, (SearchOptions){ .width = 4 });

		g_assert_cmpint(plant_judge(shuffled, other), !=, ANSWER_WRONG);
		g_assert_cmpuint(one->runs, ==, other->runs);
		g_assert_true(package_same_pin(first_blame(one)->change->to,
					       first_blame(other)->change->to));
	}
}

static void test_limit_on_runs_blames_nothing_unconfirmed(void)
{
	for (guint limit = 1; limit <= 5; limit++) {
		g_autoptr(World) world = plant_world("silent", limit);
		g_autoptr(Bisection) result =
			world_bisect(world, (SearchOptions){ .max_runs = limit, .width = 3 });
		gboolean culprit_is_suspected = FALSE;

		g_assert_cmpuint(world->runs, ==, limit);
		g_assert_cmpint(result->verdict, ==, VERDICT_INCONCLUSIVE);
		g_assert_cmpuint(result->causes->len, ==, 0);
		for (guint i = 0; i < result->suspects->len; i++) {
			const Suspect *suspect = result->suspects->pdata[i];

			culprit_is_suspected |=
				project_of(change_subject(suspect->change)) ==
				g_array_index(world->faults, Fault, 0).ranges[0].project;
		}
		g_assert_true(culprit_is_suspected);
	}
}

/* Where a downgrade broke the case, the way up again is a search for a fix. */
static void test_fix_is_the_mirror_of_a_regression(void)
{
	for (guint seed = 0; seed < SEEDS; seed++) {
		g_autoptr(World) world = plant_world("downgrade", seed);
		Range broken = g_array_index(world->faults, Fault, 0).ranges[0];
		g_autoptr(Bisection) result =
			world_bisect(world, (SearchOptions){ .seeks_fix = TRUE });
		gboolean found = FALSE;

		g_assert_cmpint(result->verdict, ==, VERDICT_FIXED);

		const Cause *cause = result->causes->pdata[0];
		for (guint i = 0; i < cause->blames->len; i++) {
			const Change *change = ((const Blame *)cause->blames->pdata[i])->change;

			found |= project_of(change->to) == broken.project &&
				 position_of(change->from) <= broken.highest &&
				 position_of(change->to) > broken.highest;
		}
		g_assert_true(found);
	}
}

static void test_a_favourite_saves_runs_and_misleads_nobody(void)
{
	guint plain_runs = 0;
	guint favoured_runs = 0;

	for (guint seed = 0; seed < SEEDS; seed++) {
		g_autoptr(World) world = plant_world("silent", seed);
		g_autoptr(World) unrelated = plant_world("raises", seed);
		g_autoptr(Bisection) plain = world_bisect(world, (SearchOptions){ 0 });
		g_autoptr(GPtrArray) favourites = g_ptr_array_new();

		g_ptr_array_add(favourites, first_blame(plain)->change);
		SearchOptions options = { .favourites = favourites };
		g_autoptr(Bisection) favoured = world_bisect(world, options);
		g_autoptr(Bisection) misled = world_bisect(unrelated, options);

		g_assert_cmpint(plant_judge(world, favoured), ==, ANSWER_RIGHT);
		g_assert_cmpint(plant_judge(unrelated, misled), ==, ANSWER_RIGHT);
		plain_runs += plain->runs;
		favoured_runs += favoured->runs;
	}
	g_assert_cmpuint(favoured_runs + 2 * SEEDS, <, plain_runs);
}

/* Answers all else until the search asks for a run. NULL at its end. */
static const Request *next_run(World *world, Search *search)
{
	for (;;) {
		g_autoptr(GPtrArray) requests = search_next(search);
		const Request *first = requests->len > 0 ? requests->pdata[0] : NULL;

		if (!first || first->kind == REQUEST_RUN)
			return first;
		world_answer(world, search, first);
	}
}

static gboolean is_foreseen(World *world, const GPtrArray *futures, const Request *request)
{
	g_autofree char *wanted = manifest_hash(request->manifest);

	for (guint i = 0; i < futures->len; i++) {
		const Request *guess = next_run(world, futures->pdata[i]);
		g_autofree char *hash = guess ? manifest_hash(guess->manifest) : NULL;

		if (g_strcmp0(hash, wanted) == 0)
			return TRUE;
	}
	return FALSE;
}

static void test_predictions_foresee_each_run_and_change_nothing(void)
{
	for (guint seed = 0; seed < SEEDS; seed++) {
		g_autoptr(World) world = plant_world("pair", seed);
		g_autoptr(Manifest) good = world_end(world, FALSE);
		g_autoptr(Manifest) bad = world_end(world, TRUE);
		SearchOptions options = { .good = good, .bad = bad, .has_twin = TRUE };
		g_autoptr(Bisection) plain = world_bisect(world, options);
		g_autoptr(Search) search = search_new(&options);

		for (const Request *request = next_run(world, search); request;) {
			g_autoptr(GPtrArray) futures = search_predict(search, request);
			gboolean failure_is_known = search_trials(search)->len >= 2;

			world_answer(world, search, request);
			request = next_run(world, search);
			if (request && failure_is_known)
				g_assert_true(is_foreseen(world, futures, request));
		}
		g_assert_cmpuint(search_trials(search)->len, ==, plain->trials->len);
	}
}

static void test_dry_run_makes_no_run(void)
{
	g_autoptr(World) world = plant_world("silent", 0);
	g_autoptr(Bisection) result = world_bisect(world, (SearchOptions){ .dry_run = TRUE });

	g_assert_cmpuint(world->runs, ==, 0);
	g_assert_cmpuint(result->suspects->len, >, 0);
	g_assert_cmpuint(result->expected_runs, >, 7);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/search/both-sides-run-again", test_both_sides_run_again);
	g_test_add_func("/search/exact-release", test_names_the_exact_release);
	g_test_add_func("/search/order-of-answers", test_order_of_answers_does_not_matter);
	g_test_add_func("/search/limit-on-runs", test_limit_on_runs_blames_nothing_unconfirmed);
	g_test_add_func("/search/fix", test_fix_is_the_mirror_of_a_regression);
	g_test_add_func("/search/favourite", test_a_favourite_saves_runs_and_misleads_nobody);
	g_test_add_func("/search/predictions",
			test_predictions_foresee_each_run_and_change_nothing);
	g_test_add_func("/search/dry-run", test_dry_run_makes_no_run);
	return g_test_run();
}
