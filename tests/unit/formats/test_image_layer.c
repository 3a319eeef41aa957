#include "base/error.h"
#include "formats/archives/image_layer.h"

static const KeptFile nothing[] = { { 0 } };
static const TarEntry folder = { .type = TAR_FOLDER, .path = "usr" };

static void test_limits_of_a_budget(void)
{
	static const struct {
		LayerBudget spent;
		const char *message;
	} rows[] = {
		{ { nothing, .bytes = 1 << 30 }, "over 1024 MiB" },
		{ { nothing, .entries = 50000000 }, "over 50000000 files" },
		{ { nothing, .applied = 50000000 }, "over 50000000 files" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
		LayerBudget budget = rows[i].spent;
		g_autoptr(Layer) layer = layer_new(&budget);
		g_autoptr(FileTree) tree = file_tree_new();
		g_autoptr(GError) error = NULL;

		g_assert_false(layer_add(layer, NULL, &folder, &error) &&
			       layer_apply(layer, tree, &error));
		g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT);
		g_assert_nonnull(strstr(error->message, rows[i].message));
	}
}

static void test_limit_of_a_tree(void)
{
	g_autoptr(FileTree) tree = file_tree_new();
	g_autoptr(GError) error = NULL;
	guint count = 0;

	while (count <= FILE_TREE_NODE_LIMIT && file_tree_put_file(tree, "a", NULL, &error))
		count++;
	g_assert_cmpuint(count, ==, FILE_TREE_NODE_LIMIT);
	g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/image-layer/limits-of-a-budget", test_limits_of_a_budget);
	g_test_add_func("/image-layer/limit-of-a-tree", test_limit_of_a_tree);
	return g_test_run();
}
