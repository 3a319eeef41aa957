#include "base/git/ignore.h"

#include "base/file.h"
#include "base/git/library.h"

struct GitIgnore {
	git_repository *repository;
	char *folder; /* from the top */
};

/* Found without libgit2, which is slow to load. */
static char *find_top(const char *folder)
{
	g_autofree char *marker = g_build_filename(folder, ".git", NULL);
	g_autofree char *above = g_path_get_dirname(folder);

	if (g_file_test(marker, G_FILE_TEST_EXISTS))
		return g_strdup(folder);
	return g_str_equal(above, folder) ? NULL : find_top(above);
}

GitIgnore *git_ignore_open(const char *folder)
{
	g_autofree char *top = find_top(folder);
	git_repository *repository = NULL;

	if (!top || !git_start(NULL))
		return NULL;
	if (git_repository_open_ext(&repository, top, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL) != 0) {
		git_libgit2_shutdown();
		return NULL;
	}

	g_autoptr(GitIgnore) ignore = g_new(GitIgnore, 1);

	*ignore = (GitIgnore){ repository, g_strdup(path_below(folder, top)) };
	return *ignore->folder && git_ignore_matches(ignore, "") ? NULL : g_steal_pointer(&ignore);
}

void git_ignore_close(GitIgnore *ignore)
{
	git_close(ignore->repository);
	g_free(ignore->folder);
	g_free(ignore);
}

gboolean git_ignore_matches(const GitIgnore *ignore, const char *path)
{
	g_autofree char *from_top = ignore ? g_build_filename(ignore->folder, path, NULL) : NULL;
	int ignored = 0;

	return ignore && git_ignore_path_is_ignored(&ignored, ignore->repository, from_top) == 0 &&
	       ignored;
}
