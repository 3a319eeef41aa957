/* Resuming after any number of runs gives the answer that an unbroken search gives. */
#include "plant.h"

enum {
	SEEDS = 2,
	/* A longer search is interrupted at this many points, spread evenly. */
	MOST_INTERRUPTIONS = 8
};

static void append_change(GString *text, const Change *change)
{
	g_string_append_printf(text, " %s %d %d", change_subject(change)->name,
			       position_of(change->from), position_of(change->to));
}

static char *tell_answer(const Bisection *result)
{
	GString *text = g_string_new(verdict_name(result->verdict));

	g_string_append_printf(text, " after %u runs: %s", result->runs,
			       result->reason ? result->reason : "");
	for (guint i = 0; i < result->causes->len; i++) {
		const Cause *cause = result->causes->pdata[i];

		g_string_append_printf(text, "; cause at %.9f", cause->confidence);
		for (guint j = 0; j < cause->blames->len; j++)
			append_change(text, ((const Blame *)cause->blames->pdata[j])->change);
	}
	g_string_append(text, result->pins_verified ? "; verified pins" : "; pins");
	for (guint i = 0; i < result->pins->len; i++)
		append_change(text, result->pins->pdata[i]);
	return g_string_free(text, FALSE);
}

/* Sets `runs` to the size of the journal at the end. */
static char *answer_if_interrupted(const char *kind, guint seed, guint after, guint *runs)
{
	g_autoptr(World) world = plant_world(kind, seed);
	const SearchOptions options = { .width = seed % 2 && !world->slower ? 3 : 1 };
	g_autoptr(Bisection) first = world_resume(world, options, after);
	g_autoptr(Bisection) resumed =
		after == G_MAXUINT ? NULL : world_resume(world, options, G_MAXUINT);

	*runs = g_hash_table_size(world->journal);
	return tell_answer(resumed ? resumed : first);
}

static void test_resume(const void *kind)
{
	for (guint seed = 0; seed < SEEDS; seed++) {
		guint runs;
		g_autofree char *unbroken = answer_if_interrupted(kind, seed, G_MAXUINT, &runs);
		guint stride = 1 + runs / MOST_INTERRUPTIONS;

		/* From the end, since a search that has ended may be resumed too. */
		for (int after = (int)runs; after >= 0; after -= (int)stride) {
			guint all;
			g_autofree char *resumed =
				answer_if_interrupted(kind, seed, (guint)after, &all);

			g_assert_cmpstr(resumed, ==, unbroken);
			g_assert_cmpuint(all, ==, runs);
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (const Planting *planting = plantings; planting->name; planting++) {
		g_autofree char *path = g_strconcat("/search/resume/", planting->name, NULL);

		/* After an outage a resumed search rightly tries again, and may get further. */
		if (planting->climate != CLIMATE_DRIFTING)
			g_test_add_data_func(path, planting->name, test_resume);
	}
	return g_test_run();
}
