/*
 * Bisects random worlds with search/ alone. $LASTGOOD_WORLDS sets how many of each kind, and
 * the figures come as a Markdown table in the test's messages.
 */
#include "plant.h"

#include <math.h>

enum {
	DEFAULT_WORLDS = 25,
	/* Fewer kinds drift, so each has this many times the worlds where the figures are taken. */
	DRIFTING_SHARE = 4
};

typedef struct {
	guint worlds;
	guint answers[ANSWER_WRONG + 1];
	double runs;
	double searching_runs; /* without those that confirm */
	double bound;
	double doubt; /* the false blames to expect, going by each cause's confidence */
} Score;

/* Of all the worlds of a climate, the most that may end in each way. */
static const struct {
	double wrong;
	double missed;
} limits[] = {
	[CLIMATE_CLEAN] = { 0, 0.01 },
	[CLIMATE_NOISY] = { 0.003, 0.05 },
	[CLIMATE_DRIFTING] = { 0.001, 0.05 },
};

static guint worlds_of_each_kind(Climate climate)
{
	const char *text = g_getenv("LASTGOOD_WORLDS");

	if (!text)
		return DEFAULT_WORLDS;
	return (guint)g_ascii_strtoull(text, NULL, 10) *
	       (climate == CLIMATE_DRIFTING ? DRIFTING_SHARE : 1);
}

/* Where the search says that the world has changed, its user mends that and resumes. */
static Bisection *bisect_and_resume(World *world, gboolean *blamed_falsely)
{
	const SearchOptions options = { 0 };
	g_autoptr(Bisection) first = world_bisect(world, options);

	*blamed_falsely = plant_judge(world, first) == ANSWER_WRONG;
	if (!world->drift.signature || !(first->cut_short || first->verdict == VERDICT_GOOD_FAILS))
		return g_steal_pointer(&first);
	world->drift.start = 0;
	return world_resume(world, options, G_MAXUINT);
}

static void add_confidence(Score *score, const Bisection *result, Answer answer)
{
	score->worlds += result->causes->len > 0;
	score->answers[answer]++;
	for (guint i = 0; i < result->causes->len; i++)
		score->doubt += 1 - ((const Cause *)result->causes->pdata[i])->confidence;
}

static void add_world(Score *score, Score *by_noise, const char *kind, guint32 seed)
{
	g_autoptr(World) world = plant_world(kind, seed);
	gboolean blamed_falsely;
	g_autoptr(Bisection) result = bisect_and_resume(world, &blamed_falsely);
	Answer answer = blamed_falsely ? ANSWER_WRONG : plant_judge(world, result);

	g_assert_cmpuint(result->runs, ==, world->runs);
	if (answer != ANSWER_RIGHT && g_test_verbose())
		g_test_message("%s, seed %u: %s (%s, %u runs) %s", kind, seed,
			       answer == ANSWER_WRONG ? "wrong" : "missed",
			       verdict_name(result->verdict), result->runs,
			       result->reason ? result->reason : "");
	score->worlds++;
	score->answers[answer]++;
	score->runs += result->runs;
	score->bound += plant_information_bound(world);
	add_confidence(&by_noise[result->noisy], result, answer);
	for (guint i = 0; i < result->trials->len; i++) {
		const Trial *trial = result->trials->pdata[i];

		if (trial->purpose != PURPOSE_CONFIRM && trial->purpose != PURPOSE_PIN &&
		    trial->purpose != PURPOSE_CONTROL)
			score->searching_runs += trial->outcome->started;
	}
}

static void add_kind(Score *all, Score *by_noise, const Planting *planting)
{
	guint worlds = worlds_of_each_kind(planting->climate);
	Score score = { 0 };

	for (guint seed = 0; seed < worlds; seed++)
		add_world(&score, by_noise, planting->name, seed);
	g_test_message("| %s | %u | %u | %u | %.1f | %.1f | %.1f |", planting->name,
		       score.answers[ANSWER_RIGHT], score.answers[ANSWER_MISSED],
		       score.answers[ANSWER_WRONG], score.runs / worlds,
		       score.searching_runs / worlds, score.bound / worlds);
	g_assert_cmpfloat(score.runs / worlds, <=, planting->most_runs);

	all->worlds += score.worlds;
	for (Answer answer = 0; answer <= ANSWER_WRONG; answer++)
		all->answers[answer] += score.answers[answer];
}

static void add_climate(Score *by_noise, Climate climate)
{
	Score score = { 0 };

	for (const Planting *planting = plantings; planting->name; planting++) {
		if (planting->climate == climate)
			add_kind(&score, by_noise, planting);
	}
	g_assert_cmpfloat(score.answers[ANSWER_WRONG], <=,
			  ceil(limits[climate].wrong * score.worlds));
	g_assert_cmpfloat(score.answers[ANSWER_MISSED], <=, limits[climate].missed * score.worlds);
}

static void test_simulation(void)
{
	Score by_noise[2] = { 0 }; /* by whether the answer says that the case is noisy */

	g_test_message("| kind | right | missed | wrong | runs | of them searching | bound |");
	for (Climate climate = 0; climate < G_N_ELEMENTS(limits); climate++)
		add_climate(by_noise, climate);

	/* The confidence promises no more than is kept, within the scatter of such a count. */
	for (int noisy = 0; noisy < 2; noisy++) {
		const Score *score = &by_noise[noisy];

		g_test_message("%s: %u false blames in %u answers, whose confidence expects %.1f",
			       noisy ? "noise seen" : "no noise seen", score->answers[ANSWER_WRONG],
			       score->worlds, score->doubt);
		g_assert_cmpfloat(score->answers[ANSWER_WRONG], <=,
				  score->doubt + 2 * sqrt(score->doubt));
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_func("/search/simulation", test_simulation);
	return g_test_run();
}
