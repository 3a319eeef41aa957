#include "base/git/library.h"

#include "base/error.h"
#include "base/text_decode.h"

gboolean git_start(GError **error)
{
	if (!deferred_load(LIBRARY_GIT, error))
		return FALSE;
	git_libgit2_init();
	return TRUE;
}

void git_close(git_repository *repository)
{
	git_repository_free(repository);
	git_libgit2_shutdown();
}

const char *git_reason(void)
{
	const git_error *cause = git_error_last();

	return cause ? cause->message : "git gives no reason";
}

git_commit *git_find_head(git_repository *repository)
{
	git_object *head = NULL;

	git_revparse_single(&head, repository, "HEAD^{commit}");
	return (git_commit *)head;
}

git_object *git_find_blob(const git_object *revision, const char *path)
{
	git_object *blob = NULL;

	return git_object_lookup_bypath(&blob, revision, path, GIT_OBJECT_BLOB) == 0 ? blob : NULL;
}

char *git_blob_text(const git_object *blob, const char *where, GError **error)
{
	const git_blob *content = (const git_blob *)blob;
	char *text = text_decode(git_blob_rawcontent(content), git_blob_rawsize(content), error);

	if (!text)
		g_prefix_error(error, "%s: ", where);
	return text;
}

gboolean git_fail(const char *argument, GError **error)
{
	return error_refuse(error, "%s: git cannot read it: %s", argument, git_reason());
}

git_repository *git_open_here(const char *argument, GError **error)
{
	git_repository *repository = NULL;

	if (!git_start(error))
		return NULL;

	int status = git_repository_open_ext(&repository, NULL, GIT_REPOSITORY_OPEN_FROM_ENV, NULL);
	if (status == 0)
		return repository;

	if (status == GIT_ENOTFOUND)
		error_refuse(error,
			     "%s: there is no such file, and REV:PATH works only inside a git "
			     "repository",
			     argument);
	else
		git_fail(argument, error);
	git_libgit2_shutdown();
	return NULL;
}

char *git_path_from_top(git_repository *repository, const char *path)
{
	const char *top = git_repository_workdir(repository);
	g_autofree char *here = realpath(".", NULL);

	if (!top || !here || !(g_str_has_prefix(path, "./") || g_str_has_prefix(path, "../")))
		return g_strdup(path);

	g_autofree char *absolute = g_canonicalize_filename(path, here);
	return g_strdup(g_str_has_prefix(absolute, top) ? absolute + strlen(top) : path);
}

char *git_path_from_here(git_repository *repository, const char *path)
{
	g_autofree char *dotted = g_strconcat("./", path, NULL);

	return git_path_from_top(repository, dotted);
}

gboolean git_has_blob(const git_commit *commit, const char *path, const git_oid *content)
{
	g_autoptr(git_object) blob =
		commit ? git_find_blob((const git_object *)commit, path) : NULL;

	return blob && git_oid_equal(git_object_id(blob), content);
}
