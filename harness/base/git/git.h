/* Files in the history of the repository around the current folder. Errors are INPUT. */
#pragma once

#include <glib.h>

typedef struct {
	char *id; /* in full */
	char *summary;
	char *path; /* of the file, from the top of the repository */
} FileCommit;

/*
 * The text of "REV:PATH", through text_decode(). As in git, PATH starts at the top of the
 * repository unless it starts with "./" or "../". The caller owns the result.
 */
char *git_file_read(const char *argument, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The top of the work tree, and the full id of a "REV" or "REV:PATH"; or NULL. Free both. */
char *git_find_work_tree(void);
char *git_find_commit(const char *argument);

/* Writes a commit's files into a new folder, in which git sees the history up to it. */
gboolean git_write_commit(const char *id, const char *folder, GError **error);

/* The absolute path that its file has in the work tree, which the caller owns; or NULL. */
char *git_file_on_disk(const char *argument);

/* The "REV:PATH" of `path`, as the file of another "REV:PATH" names it. The caller owns it. */
char *git_file_beside(const char *argument, const char *path);

/*
 * An array that owns each FileCommit that changed the file between two "REV:PATH", along first
 * parents, oldest first. It is empty unless both have one path and `from` is an ancestor of `to`.
 */
GPtrArray *git_file_history(const char *from, const char *to,
			    GError **error) G_GNUC_WARN_UNUSED_RESULT;

/*
 * Along first parents from HEAD, the full id of the last commit that gave a file this text; or
 * NULL. `path` starts at the current folder. The caller owns the result.
 */
char *git_file_find(const char *path, const char *text);

/*
 * Commits one file as it is on disk, whatever else is staged. Sets `id`, which the caller frees,
 * unless HEAD has it already. `path` starts at the current folder.
 */
gboolean git_file_commit(const char *path, const char *message, char **id, GError **error);
