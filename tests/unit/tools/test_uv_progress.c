#include "tools/uv_progress.h"

static void note(G_GNUC_UNUSED ProgressLevel level, const char *message, void *said)
{
	g_string_append_printf(said, "%s\n", message);
}

static void test_lines_may_come_in_pieces(void)
{
	const char *output = "Resolved 3 packages in 9ms\n"
			     "Downloading torch (760.3MiB)\n"
			     "   Building wrapt==1.12.1\n"
			     "Downloading numpy (16.0MiB)\n"
			     "      Built wrapt==1.12.1\n"
			     " Downloaded numpy\n"
			     " Downloaded torch\n";
	g_autoptr(GString) said = g_string_new(NULL);
	const Context context = { .cancel_fd = -1, .progress = note, .progress_data = said };
	g_autoptr(UvProgress) progress = uv_progress_new(&context);

	for (const char *byte = output; *byte; byte++)
		uv_progress_listen(byte, 1, progress);
	g_assert_cmpstr(said->str, ==,
			"downloading torch (760.3MiB)\n"
			"downloading torch (760.3MiB), building wrapt==1.12.1\n"
			"downloading torch (760.3MiB), building wrapt==1.12.1 and 1 more\n"
			"downloading torch (760.3MiB), downloading numpy (16.0MiB)\n"
			"downloading torch (760.3MiB)\n");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/uv-progress/pieces", test_lines_may_come_in_pieces);
	return g_test_run();
}
