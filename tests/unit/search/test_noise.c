#include "search/evidence/noise.h"

static Noise after_seeing(Tally good, Tally bad)
{
	Noise noise;

	noise_init(&noise);
	noise_observe(&noise, good, HEALTH_HEALTHY);
	noise_observe(&noise, bad, HEALTH_FAULTY);
	return noise;
}

static const struct relation_case {
	const char *label;
	Tally good, bad;
	double least, most; /* chance that failures do not follow the environment */
} relation_cases[] = {
	{ "clean", { 1, 0, 0 }, { 0, 1, 0 }, 0, 0.01 },
	{ "flaky", { 17, 3, 0 }, { 0, 20, 0 }, 0, 1e-4 },
	{ "intermittent", { 20, 0, 0 }, { 8, 12, 0 }, 0, 1e-3 },
	{ "unrelated", { 70, 30, 0 }, { 68, 32, 0 }, 0.99, 1 },
	{ "too-early-to-tell", { 2, 1, 0 }, { 1, 2, 0 }, 0.1, 0.9 },
	{ "thousands-of-runs", { 3500, 1500, 0 }, { 3500, 1500, 0 }, 0.99, 1 },
};

static void test_relation(const void *data)
{
	const struct relation_case *c = data;
	Noise noise = after_seeing(c->good, c->bad);

	g_assert_cmpfloat(noise_chance_unrelated(&noise), >=, c->least);
	g_assert_cmpfloat(noise_chance_unrelated(&noise), <=, c->most + 1e-9);
}

static void test_a_pass_says_little_of_a_rare_fault(void)
{
	Tally one_pass = { .passes = 1 };
	Noise clean = after_seeing((Tally){ .passes = 10 }, (Tally){ .failures = 10 });
	Noise rare = after_seeing((Tally){ .passes = 10 }, (Tally){ .passes = 7, .failures = 3 });

	g_assert_false(clean.seen);
	g_assert_true(rare.seen);
	g_assert_cmpfloat(noise_chance_faulty(&clean, one_pass), <, 0.01);
	g_assert_cmpfloat(noise_chance_faulty(&rare, one_pass), >, 0.25);
}

static void test_locate(void)
{
	Noise noise = after_seeing((Tally){ .passes = 5 }, (Tally){ .failures = 5 });
	const Tally line[] = { { 0 }, { .passes = 1 }, { .others = 1 }, { .failures = 1 }, { 0 } };
	double chance[] = { 0, 1, 1, 3, 1 };

	noise_locate(&noise, line, G_N_ELEMENTS(line), FALSE, chance);
	/* Either side of the untestable point, in the ratio of their priors. */
	g_assert_cmpfloat_with_epsilon(chance[2], 0.25, 0.01);
	g_assert_cmpfloat_with_epsilon(chance[3], 0.75, 0.01);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(relation_cases); i++) {
		g_autofree char *path =
			g_strconcat("/evidence/relation/", relation_cases[i].label, NULL);

		g_test_add_data_func(path, &relation_cases[i], test_relation);
	}
	g_test_add_func("/evidence/rare-fault", test_a_pass_says_little_of_a_rare_fault);
	g_test_add_func("/evidence/locate", test_locate);
	return g_test_run();
}
