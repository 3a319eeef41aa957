#include "../table.h"
#include "tools/uv.h"

#define NO_SOLUTION                                                                              \
	"error: No solution found when resolving dependencies\n"                                 \
	"  cause: Because a was not found in the package registry and you require a==1, we can " \
	"conclude that your requirements are unsatisfiable.\n\n"
#define FAILED_BUILD                                                                        \
	"error: Failed to build `a==1`\n  cause: The build backend returned an error\n\n  " \
	"[stderr]\n"

static const struct message_case {
	const char *label, *message;
	enum lastgood_error code;
	gboolean timed_out;
} message_cases[] = {
	{ "no-solution", NO_SOLUTION, .code = LASTGOOD_ERROR_UNAVAILABLE },
	{ "older-layout", "  × No solution found when resolving dependencies:\n  ╰─▶ Because a",
	  .code = LASTGOOD_ERROR_UNAVAILABLE },
	{ "401",
	  NO_SOLUTION
	  "hint: An index URL (http://u:secret@x) could not be queried (401 Unauthorized)",
	  .code = LASTGOOD_ERROR_INFRASTRUCTURE },
	{ "offline",
	  NO_SOLUTION "hint: Packages were unavailable because the network was disabled.",
	  .code = LASTGOOD_ERROR_INFRASTRUCTURE },
	{ "bad-download",
	  NO_SOLUTION
	  "hint: The structure of `a` (v1) was invalid:\n  Failed to read from zip file",
	  .code = LASTGOOD_ERROR_INFRASTRUCTURE },
	{ "too-new",
	  NO_SOLUTION "hint: `a` was filtered by `exclude-newer` to only include packages uploaded "
		      "before 2020. Consider using "
		      "`exclude-newer-package` to override the cutoff for this package.",
	  .code = LASTGOOD_ERROR_UNAVAILABLE },
	{ "only-source",
	  NO_SOLUTION "hint: Wheels are required for `a` because building from source is disabled "
		      "for `a` (i.e., with `--no-build-package a`)",
	  .code = LASTGOOD_ERROR_UNAVAILABLE },
	{ "failed-build", FAILED_BUILD "  OSError: test timed out at http://u:secret@x",
	  .code = LASTGOOD_ERROR_UNAVAILABLE },
	{ "build-fills-disk", FAILED_BUILD "  OSError: No space left on device",
	  .code = LASTGOOD_ERROR_INFRASTRUCTURE },
	{ "build-tools-unreachable",
	  "error: Failed to build `a==1`\n  cause: Failed to fetch: http://x",
	  .code = LASTGOOD_ERROR_INFRASTRUCTURE },
	{ "endless-build", "   Building a==1\n", LASTGOOD_ERROR_UNAVAILABLE, TRUE },
	{ "endless-download", "   Building a==1\n  Built a==1\n", LASTGOOD_ERROR_INFRASTRUCTURE,
	  TRUE },
	{ "unheard-of", "error: something new", .code = LASTGOOD_ERROR_INFRASTRUCTURE },
	{ "killed", "", .code = LASTGOOD_ERROR_INFRASTRUCTURE },
};

static void test_message(const void *data)
{
	const struct message_case *c = data;
	g_autoptr(GError) error = NULL;

	uv_explain(c->message, c->timed_out, &error);
	g_assert_error(error, LASTGOOD_ERROR, (int)c->code);
	g_assert_null(strstr(error->message, "secret"));
	g_assert_null(strstr(error->message, "exclude-newer"));
	g_assert_null(strstr(error->message, "`--"));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD_TABLE("/uv/message", message_cases, test_message);
	return g_test_run();
}
