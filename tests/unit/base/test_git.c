#include "base/error.h"
#include "base/file.h"
#include "base/git/git.h"

#include <unistd.h>

/* main: one, two, other, gone, three, merge. side, from "two": aside. */
static const char script[] =
	"set -e; git init -q -b main; git config user.name t; git config user.email t@a.test\n"
	"save() { git add -A; git commit -qm $1; git tag $1; }\n"
	"mkdir sub; printf 'a==1\\r\\n' >sub/f; save one\n"
	"echo a==2 >sub/f; save two; git branch side\n"
	"echo x >g; save other\n"
	"rm sub/f; save gone\n"
	"echo a==3 >sub/f; save three\n"
	"git switch -q side; echo a==4 >sub/f; save aside\n"
	"git switch -q main; git merge -q -X theirs -m merge side >/dev/null\n";

static const struct history_case {
	const char *from, *to;
	const char *summaries;
} history_cases[] = {
	{ "one:sub/f", "main:./f", "two three merge " },
	{ "two:sub/f", "other:sub/f", "" },
	{ "three:sub/f", "one:sub/f", "" },
	{ "aside:sub/f", "main:sub/f", "" },
	{ "aside:sub/f", "three:sub/f", "" },
	{ "one:sub/f", "main:g", "" },
};

static void enter_repository(const char *folder)
{
	const char *argv[] = { "/bin/sh", "-c", script, NULL };
	int status;

	g_assert_no_errno(chdir(folder));
	g_assert_true(
		g_spawn_sync(NULL, (char **)argv, NULL, 0, NULL, NULL, NULL, NULL, &status, NULL));
	g_assert_cmpint(status, ==, 0);
	g_assert_no_errno(chdir("sub"));
}

static void test_read(void)
{
	const char *const missing[] = { "one:f", "one:sub", "one:", "nowhere:sub/f", ":sub/f" };

	g_autofree char *from_top = git_file_read("two~1:sub/f", NULL);
	g_autofree char *from_here = git_file_read("HEAD:../g", NULL);
	g_assert_cmpstr(from_top, ==, "a==1\n");
	g_assert_cmpstr(from_here, ==, "x\n");
	for (size_t i = 0; i < G_N_ELEMENTS(missing); i++) {
		g_autoptr(GError) error = NULL;

		g_assert_null(git_file_read(missing[i], &error));
		g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT);
	}
}

static void test_history(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(history_cases); i++) {
		const struct history_case *c = &history_cases[i];
		g_autoptr(GPtrArray) commits = git_file_history(c->from, c->to, NULL);
		g_autoptr(GString) summaries = g_string_new(NULL);

		for (guint j = 0; j < commits->len; j++)
			g_string_append_printf(summaries, "%s ",
					       ((FileCommit *)commits->pdata[j])->summary);
		g_assert_cmpstr(summaries->str, ==, c->summaries);
	}
}

int main(int argc, char **argv)
{
	/* Under a git hook these would lead to the project's own repository. */
	g_unsetenv("GIT_DIR");
	g_unsetenv("GIT_WORK_TREE");
	g_unsetenv("GIT_INDEX_FILE");
	g_setenv("GIT_CONFIG_GLOBAL", "/dev/null", TRUE);
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/git/read", test_read);
	g_test_add_func("/git/history", test_history);

	g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
	enter_repository(folder);
	int status = g_test_run();
	file_remove_tree(folder, NULL);
	return status;
}
