/* The estimate of the runs that are left, against those that a search then makes. */
#include "plant.h"

#include <stdlib.h>

enum {
	WORLDS = 10
};

static void test_falls(const void *kind)
{
	guint trials = 0;
	guint falls = 0;
	guint error = 0;

	for (guint32 seed = 0; seed < WORLDS; seed++) {
		g_autoptr(World) world = plant_world(kind, seed);
		g_autoptr(Bisection) result = world_bisect(world, (SearchOptions){ 0 });
		guint before = G_MAXUINT;

		for (guint i = 0; i < result->trials->len; i++, trials++) {
			guint left = ((const Trial *)result->trials->pdata[i])->runs_left;

			falls += left < before;
			error += (guint)abs((int)left - (int)(result->trials->len - 1 - i));
			before = left;
		}
		g_assert_cmpuint(before, ==, 0);
	}
	g_assert_cmpuint(falls, >=, trials * 3 / 4);
	if (strcmp(kind, "flaky") != 0)
		g_assert_cmpuint(error, <=, 3 * trials);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_data_func("/search/estimate/raises", "raises", test_falls);
	g_test_add_data_func("/search/estimate/silent", "silent", test_falls);
	g_test_add_data_func("/search/estimate/flaky", "flaky", test_falls);
	return g_test_run();
}
