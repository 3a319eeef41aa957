#include "search/packages/builds.h"

static const struct builds_case {
	const char *label, *from, *to;
	const char *listed, *chosen;
} cases[] = {
	{ "python", "1=py311h0000001_0", "4=py311h0000004_0",
	  "2=py310h0000002_0 2=py311h0000002_0 2=py311h0000002_1 3=py310h0000003_0 3=pyh0000003_0",
	  "2=py311h0000002_0 2=py311h0000002_1 3=pyh0000003_0" },
	{ "no-longer-noarch", "1=pyh0000001_0", "3=pyh0000001_0",
	  "2=py311h0000002_0 2=py312h0000002_0", "2=py311h0000002_0" },
	{ "accelerator", "1=cpu_mkl_py311h0000001_100", "3=cpu_mkl_py311h0000001_100",
	  "2=cpu_generic_py311h0000002_0 2=cpu_mkl_py311h0000002_100 "
	  "2=cuda126_mkl_py311h0000002_300",
	  "2=cpu_mkl_py311h0000002_100" },
	{ "one-of-a-number", "1=h0000001_0", "4=h0000004_0",
	  "2=h0000001_0 2=h0000002_0 3=h0000002_0 3=h0000003_0", "2=h0000001_0 3=h0000003_0" },
	/* It will be refused, and so be reported as untested. */
	{ "only-unlike", "1=py311_0", "3=py311_0", "2=py39_0", "2=py39_0" },
};

static void test_builds(const void *data)
{
	const struct builds_case *c = data;
	const Package like = { .kind = KIND_CONDA, .name = "a" };
	g_autoptr(Package) from = package_at_release(&like, c->from);
	g_autoptr(Package) to = package_at_release(&like, c->to);
	g_auto(GStrv) listed = g_strsplit(c->listed, " ", -1);
	g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)release_free);
	g_autoptr(GString) found = g_string_new(NULL);

	for (char **release = listed; *release; release++)
		g_ptr_array_add(all, release_new(*release, 0, FALSE));

	g_autoptr(GPtrArray) chosen = builds_alike(all, from, to, "3.11.7");
	for (guint i = 0; i < chosen->len; i++)
		g_string_append_printf(found, "%s ", ((const Release *)chosen->pdata[i])->version);
	g_assert_cmpstr(g_strchomp(found->str), ==, c->chosen);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *path = g_strconcat("/builds/", cases[i].label, NULL);

		g_test_add_data_func(path, &cases[i], test_builds);
	}
	return g_test_run();
}
