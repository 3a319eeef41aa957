/*
 * Reads the commits and the files of somebody else's repository, and never writes to it. Ids are in
 * full. The caller owns every result, and what cannot be read counts as absent unless there is an
 * error to set.
 */
#pragma once

#include <glib.h>

#define GIT_ID_SIZE 41

typedef struct Repository Repository;

/* A checkout, any folder in one, or a bare repository. Fails with INPUT. */
Repository *repository_open(const char *folder, GError **error) G_GNUC_WARN_UNUSED_RESULT;
void repository_close(Repository *repository);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repository, repository_close)

gboolean repository_is_shallow(const Repository *repository);

/* The address that it was cloned from; or NULL. */
char *repository_read_origin(const Repository *repository);

/* Their names, without "refs/tags/". */
GStrv repository_list_tags(const Repository *repository);

/* The commit that a revision such as "refs/tags/v1" or "HEAD" leads to; or NULL. */
char *repository_find_commit(const Repository *repository, const char *revision);

/*
 * Parents first: those that `tip` has and `known` lacks. A NULL `tip` stands for all branches and
 * tags, and `known` may be NULL.
 */
GStrv repository_list_commits(const Repository *repository, const char *tip, const char *known);

/* The latest commit that both have; or NULL. */
char *repository_find_fork(const Repository *repository, const char *one, const char *other);

GStrv repository_list_parents(const Repository *repository, const char *commit);
/* Valid UTF-8, and never NULL. */
char *repository_read_subject(const Repository *repository, const char *commit);

/* A file or a folder. */
typedef struct {
	char *name;
	char id[GIT_ID_SIZE];
	gboolean is_folder;
} TreeEntry;

/* Sets the entry but for its name. The path "" is the top. FALSE if the commit has none such. */
gboolean repository_find_entry(const Repository *repository, const char *commit, const char *path,
			       TreeEntry *entry);

/* Each TreeEntry of a folder, without links and submodules. */
GArray *repository_list_folder(const Repository *repository, const char *id);

/* Fails with UNAVAILABLE if a partial clone lacks it. */
GBytes *repository_read_file(const Repository *repository, const char *id,
			     GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The id that a file with this content has in any repository. */
char *git_hash_content(const char *bytes, gsize size);
