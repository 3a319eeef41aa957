/* --compare in random worlds, whose case also prints a clock's minute and a rounded duration. */
#include "../table.h"
#include "plant.h"

#define DEFAULT_WORLDS 30

static const struct kind {
	const char *label;
	gboolean has_cause;
	double most_rounding_up;
} kinds[] = {
	{ "cause-and-clock", TRUE, 0 },
	{ "clock-alone", FALSE, 0 },
	{ "cause-and-duration", TRUE, 0.5 },
	{ "duration-alone", FALSE, 0.5 },
};

static void test_kind(const void *data)
{
	const struct kind *kind = data;
	const char *wanted = g_getenv("LASTGOOD_WORLDS");
	guint worlds = wanted ? (guint)g_ascii_strtoull(wanted, NULL, 10) : DEFAULT_WORLDS;
	guint answers[ANSWER_WRONG + 1] = { 0 };
	double runs = 0;

	for (guint seed = 0; seed < worlds; seed++) {
		g_autoptr(World) world =
			kind->has_cause ? plant_world("silent", seed) : world_new(seed);

		world->printing.runs_a_minute = 2 + seed % 30;
		world->printing.rounding_up = kind->most_rounding_up * g_rand_double(world->random);

		const SearchOptions options = { .width = seed % 4 ? 1 : 3 };
		g_autoptr(Bisection) result = world_bisect(world, options);

		if (kind->has_cause)
			answers[plant_judge(world, result)]++;
		else
			answers[result->causes->len > 0 ? ANSWER_WRONG : ANSWER_RIGHT]++;
		runs += result->runs;
	}
	g_test_message("| %s | %u | %u | %u | %.1f |", kind->label, answers[ANSWER_RIGHT],
		       answers[ANSWER_MISSED], answers[ANSWER_WRONG], runs / worlds);
	g_assert_cmpuint(answers[ANSWER_WRONG], <=, kind->most_rounding_up > 0 ? worlds / 1000 : 0);
	g_assert_cmpuint(answers[ANSWER_MISSED], <=, worlds / 100);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD_TABLE("/outputs", kinds, test_kind);
	return g_test_run();
}
