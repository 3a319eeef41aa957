/* libgit2, with automatic clean-up. */
#pragma once

#include "base/deferred/git2.h"

/* libgit2 counts its users: each git_start() that succeeds needs one git_close(). */
gboolean git_start(GError **error);
void git_close(git_repository *repository);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_repository, git_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_revwalk, git_revwalk_free)

/* Why the last call failed. */
const char *git_reason(void);

/* NULL before the first commit. */
git_commit *git_find_head(git_repository *repository);

/* NULL if the revision has no such file. */
git_object *git_find_blob(const git_object *revision, const char *path);

/* Through text_decode(). `where` names it in errors. The caller owns the result. */
char *git_blob_text(const git_object *blob, const char *where, GError **error);

/* Sets INPUT, with git_reason(), about what the user wrote. */
gboolean git_fail(const char *argument, GError **error);

/* The repository around the current folder. `argument` is named in errors. */
git_repository *git_open_here(const char *argument, GError **error);

/* Both give a path from the top, which the caller owns. The first reads `path` as git does. */
char *git_path_from_top(git_repository *repository, const char *path);
char *git_path_from_here(git_repository *repository, const char *path);

/* `commit` may be NULL. */
gboolean git_has_blob(const git_commit *commit, const char *path, const git_oid *content);
