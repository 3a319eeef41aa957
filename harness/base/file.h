/* Reading files, and writing them so that none is ever seen half-written. */
#pragma once

#include <glib.h>
#include <unistd.h>

/* With g_auto(), it is closed at the end of its block, unless it is -1. */
typedef int Descriptor;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Descriptor, close, -1)

/* Reads through text_decode(). Errors are INPUT and name the path. */
char *file_read_text(const char *path, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* `path` as the file `where` names it, without "." and inner "..". The caller owns the result. */
char *file_beside(const char *where, const char *path);

/* Replaces the file atomically, making its folders. A size of -1 means strlen(). */
gboolean file_write(const char *path, const char *data, gssize size, GError **error);

/* Writes the bytes of `from` as file_write() does. Errors are INFRASTRUCTURE. */
gboolean file_copy(const char *from, const char *to, GError **error);

gboolean file_make_folder(const char *path, GError **error);

/* Does not follow symbolic links. A missing path is no error. */
gboolean file_remove_tree(const char *path, GError **error);

/* FALSE leaves the reason in errno. */
gboolean file_write_all(int fd, const char *bytes, size_t size);

/* A file that is too large for file_write(). Unless it is finished, it leaves nothing behind. */
typedef struct {
	int fd;
	char *path;
	char *temporary;
} FileDraft;

FileDraft *file_draft_new(const char *path, GError **error) G_GNUC_WARN_UNUSED_RESULT;
gboolean file_draft_finish(FileDraft *draft, GError **error);
void file_draft_free(FileDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FileDraft, file_draft_free)

/* The SHA-256 of its bytes, in hex. Errors are INPUT. The caller owns the result. */
char *file_sha256(const char *path, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* What follows `folder` in an absolute, canonical path: "" for itself, NULL if it is outside. */
const char *path_below(const char *path, const char *folder);

/* With the home folder for a leading "~" or "~/", which no shell has seen. The caller owns it. */
char *path_expand_home(const char *typed);
