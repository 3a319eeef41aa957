#include "base/git/ignore.h"

#include "base/file.h"
#include "base/git/library.h"

struct GitIgnore {
	git_repository *repository;
	char *folder; /* from the top */
};

/* Found without libgit2, which is slow to load. */
char *git_find_top(const char *folder)
{
	g_autofree char *marker = g_build_filename(folder, ".git", NULL);
	g_autofree char *above = g_path_get_dirname(folder);

	if (g_file_test(marker, G_FILE_TEST_EXISTS))
		return g_strdup(folder);
	return g_str_equal(above, folder) ? NULL : git_find_top(above);
}

GitIgnore *git_ignore_open(const char *folder)
{
	g_autofree char *top = git_find_top(folder);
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

gboolean git_ignore_tracks(const GitIgnore *ignore, const char *path)
{
	git_index *index = NULL;

	if (!ignore || git_repository_index(&index, ignore->repository) != 0)
		return FALSE;

	g_autofree char *from_top = g_build_filename(ignore->folder, path, NULL);
	g_autofree char *below = g_strconcat(from_top, *from_top ? "/" : "", NULL);
	gboolean tracked = git_index_get_bypath(index, from_top, 0) ||
			   git_index_find_prefix(NULL, index, below) == 0;

	git_index_free(index);
	return tracked;
}
