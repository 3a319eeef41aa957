/* A blame rests on a pass and a failure from like hosts. */
#include "plant.h"

enum {
	SEEDS = 12,
	MOST_RUNS = 80
};

static gboolean meet_on_a_host(const Bisection *result, const Blame *blame)
{
	for (guint i = 0; i < result->trials->len; i++) {
		const Trial *pass = result->trials->pdata[i];

		for (guint j = 0; j < result->trials->len; j++) {
			const Trial *failure = result->trials->pdata[j];

			if (pass->environment == blame->good.environment &&
			    failure->environment == blame->bad.environment &&
			    g_str_equal(pass->outcome->host_hash, failure->outcome->host_hash))
				return TRUE;
		}
	}
	return FALSE;
}

static void expect_proven_answer(World *world, guint width)
{
	g_autoptr(Bisection) result = world_bisect(world, (SearchOptions){ .width = width });

	g_assert_cmpint(plant_judge(world, result), ==, ANSWER_RIGHT);
	g_assert_cmpuint(result->runs, <, MOST_RUNS);

	const Cause *cause = result->causes->pdata[0];
	g_assert_true(meet_on_a_host(result, cause->blames->pdata[0]));
}

static void test_a_mixed_cluster_still_gives_the_answer(void)
{
	for (guint seed = 0; seed < SEEDS; seed++) {
		for (Hosts hosts = HOSTS_AT_RANDOM; hosts <= HOSTS_IN_TURN; hosts++) {
			g_autoptr(World) world = plant_world("raises", seed);

			world->hosts = hosts;
			expect_proven_answer(world, 1 + seed % 2);
		}
	}
}

static void test_an_update_at_any_moment_still_gives_the_answer(void)
{
	for (guint runs = 1; runs <= SEEDS; runs++) {
		g_autoptr(World) world = plant_world("raises", 0);

		world->runs_before_update = runs;
		expect_proven_answer(world, 1);
	}
}

static void test_what_the_host_explains_as_well_is_not_blamed(void)
{
	for (guint seed = 0; seed < SEEDS; seed++) {
		g_autoptr(World) world = plant_world("raises", seed);

		world->hosts = HOSTS_BY_OUTCOME;
		g_autoptr(Bisection) result =
			world_bisect(world, (SearchOptions){ .width = 1 + seed % 2 });

		g_assert_cmpint(result->verdict, ==, VERDICT_INCONCLUSIVE);
		g_assert_cmpuint(result->causes->len, ==, 0);
		g_assert_nonnull(strstr(result->reason, "one kind of host"));
		g_assert_cmpuint(result->runs, <, MOST_RUNS);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/search/hosts/mixed", test_a_mixed_cluster_still_gives_the_answer);
	g_test_add_func("/search/hosts/update",
			test_an_update_at_any_moment_still_gives_the_answer);
	g_test_add_func("/search/hosts/confounded",
			test_what_the_host_explains_as_well_is_not_blamed);
	return g_test_run();
}
