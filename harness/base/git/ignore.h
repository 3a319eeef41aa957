/* Which files git ignores. */
#pragma once

#include <glib.h>

typedef struct GitIgnore GitIgnore;

/* The top of the repository around an absolute path, which the caller owns; or NULL. */
char *git_find_top(const char *folder);

/* NULL if the folder is in no repository, or is itself ignored. */
GitIgnore *git_ignore_open(const char *folder);
void git_ignore_close(GitIgnore *ignore);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GitIgnore, git_ignore_close)

/* `path` starts at that folder. A NULL `ignore` matches nothing. */
gboolean git_ignore_matches(const GitIgnore *ignore, const char *path);
/* Whether git has that file, or any below that folder, which no rule then makes it ignore. */
gboolean git_ignore_tracks(const GitIgnore *ignore, const char *path);
