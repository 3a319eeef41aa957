/* Reads a tar archive once, from front to back: plain, or under gzip, zstd, xz or bzip2. */
#pragma once

#include "base/context.h"

typedef enum {
	TAR_FILE, /* also a device or a pipe */
	TAR_FOLDER,
	TAR_SYMLINK,
	TAR_HARDLINK,
} TarType;

typedef struct {
	TarType type;
	const char *path;   /* with no "." or ".." in it, and no slash at either end */
	const char *target; /* of a link, as it is written */
	gint64 size;
} TarEntry;

typedef struct TarStream TarStream;

/* Whether a file, or a pipe that this process holds, starts as one does. Consumes nothing. */
gboolean tar_stream_recognises(const char *path);

/* The caller owns the result. `fd` stays the caller's, and may be a pipe. */
TarStream *tar_stream_new(const Context *context, int fd, GError **error);
/* The archive that the current entry of `outer` holds. */
TarStream *tar_stream_new_nested(TarStream *outer);
void tar_stream_free(TarStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TarStream, tar_stream_free)

/* Valid until the next call. NULL at the end, and after an error: INPUT, or CANCELLED. */
const TarEntry *tar_stream_next(TarStream *stream, GError **error);

/* Whether the error of a nested stream was really one of this stream. */
gboolean tar_stream_has_failed(const TarStream *stream);

/* The first character of the current entry but for white space, or NUL. Consumes nothing. */
char tar_stream_peek(TarStream *stream);

/* The current entry with a NUL after it. Check its size first. The caller owns the result. */
char *tar_stream_read(TarStream *stream, GError **error) G_GNUC_WARN_UNUSED_RESULT;
