#include "base/git/git.h"

#include "base/error.h"
#include "base/git/library.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_signature, git_signature_free)

/* The functions below give NULL or FALSE with libgit2's error set. */

/* The parent's tree, or an empty one, with one entry of the user's index. */
static git_tree *tree_with(git_repository *repository, const git_commit *parent,
			   const git_index_entry *entry)
{
	g_autoptr(git_index) index = NULL;
	g_autoptr(git_tree) before = NULL;
	git_tree *after = NULL;
	git_oid id;

	if (git_index_new(&index) != 0 || (parent && (git_commit_tree(&before, parent) != 0 ||
						      git_index_read_tree(index, before) != 0)))
		return NULL;
	if (git_index_add(index, entry) == 0 &&
	    git_index_write_tree_to(&id, index, repository) == 0)
		git_tree_lookup(&after, repository, &id);
	return after;
}

static gboolean commit_entry(git_repository *repository, const git_commit *parent,
			     const git_index_entry *entry, const char *message, git_oid *id)
{
	g_autoptr(git_tree) tree = tree_with(repository, parent, entry);
	g_autoptr(git_signature) author = NULL;

	/* A machine that runs unattended often has no user.name. */
	if (!tree || (git_signature_default(&author, repository) != 0 &&
		      git_signature_now(&author, "lastgood", "lastgood@localhost") != 0))
		return FALSE;
	return git_commit_create_v(id, repository, "HEAD", author, author, NULL, message, tree,
				   parent ? 1 : 0, parent) == 0;
}

static gboolean commit_path(git_repository *repository, const char *path, const char *message,
			    char **id)
{
	g_autoptr(git_commit) parent = git_find_head(repository);
	g_autoptr(git_index) index = NULL;
	git_oid commit;

	if (git_repository_index(&index, repository) != 0 || git_index_add_bypath(index, path) != 0)
		return FALSE;

	const git_index_entry *entry = git_index_get_bypath(index, path, 0);
	if (git_has_blob(parent, path, &entry->id))
		return TRUE;
	/* Left behind, the index would stage the commit's undoing. */
	if (git_index_write(index) != 0 ||
	    !commit_entry(repository, parent, entry, message, &commit))
		return FALSE;
	*id = g_strdup(git_oid_tostr_s(&commit));
	return TRUE;
}

static gboolean refuse_commit(const char *path, const char *reason, GError **error)
{
	return error_refuse(error, "cannot commit %s: %s", path, reason);
}

gboolean git_file_commit(const char *path, const char *message, char **id, GError **error)
{
	if (!deferred_load(LIBRARY_GIT, error))
		return FALSE;

	g_autoptr(git_repository) repository = git_open_here(path, NULL);
	if (!repository)
		return refuse_commit(path, "git finds no repository of this user here", error);
	if (git_repository_state(repository) != GIT_REPOSITORY_STATE_NONE)
		return refuse_commit(
			path,
			"a merge, rebase or similar operation is in progress; finish it first",
			error);

	g_autofree char *from_top = git_path_from_here(repository, path);
	if (commit_path(repository, from_top, message, id))
		return TRUE;
	return refuse_commit(path, git_reason(), error);
}
