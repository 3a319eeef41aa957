/* Writes a commit's files by hand, since a checkout by libgit2 may also touch the index. */
#include "base/git/git.h"

#include "base/error.h"
#include "base/file.h"
#include "base/git/library.h"

#include <sys/stat.h>

typedef struct {
	git_repository *repository;
	const char *folder;
	GError *failure;
} Writer;

static int write_entry(const char *above, const git_tree_entry *entry, void *data)
{
	Writer *writer = data;
	const char *name = git_tree_entry_name(entry);
	git_filemode_t mode = git_tree_entry_filemode(entry);
	g_autofree char *path = g_build_filename(writer->folder, above, name, NULL);
	g_autoptr(git_object) object = NULL;

	if (strchr(name, '/') || g_str_equal(name, "..") || g_str_equal(name, ".git") ||
	    g_file_test(path, G_FILE_TEST_IS_SYMLINK))
		return 1; /* which skips it */
	if (mode == GIT_FILEMODE_TREE || mode == GIT_FILEMODE_COMMIT)
		return file_make_folder(path, &writer->failure) ? 0 : -1;
	/* A partial clone lacks some. */
	if (git_tree_entry_to_object(&object, writer->repository, entry) != 0)
		return 1;

	const char *bytes = git_blob_rawcontent((git_blob *)object);
	gsize size = git_blob_rawsize((git_blob *)object);

	if (mode == GIT_FILEMODE_LINK) {
		g_autofree char *target = g_strndup(bytes, size);

		return symlink(target, path) == 0 ? 0 : 1;
	}
	if (!file_write(path, bytes, (gssize)size, &writer->failure))
		return -1;
	if (mode == GIT_FILEMODE_BLOB_EXECUTABLE)
		chmod(path, S_IRWXU);
	return 0;
}

gboolean git_write_commit(const char *id, const char *folder, GError **error)
{
	g_autoptr(git_repository) repository = git_open_here(id, error);
	g_autoptr(git_object) commit = NULL;
	g_autoptr(git_tree) tree = NULL;
	Writer writer = { repository, folder, NULL };

	if (!repository)
		return FALSE;

	g_autofree char *head = g_build_filename(folder, ".git", "HEAD", NULL);
	g_autofree char *common = g_build_filename(folder, ".git", "commondir", NULL);

	if (!file_write(head, id, -1, error) ||
	    !file_write(common, git_repository_commondir(repository), -1, error))
		return FALSE;
	if (git_revparse_single(&commit, repository, id) == 0 &&
	    git_commit_tree(&tree, (git_commit *)commit) == 0 &&
	    git_tree_walk(tree, GIT_TREEWALK_PRE, write_entry, &writer) == 0)
		return TRUE;
	return writer.failure ? error_pass_on(error, &writer.failure) : git_fail(id, error);
}
