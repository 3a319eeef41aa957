/* Copies and moves single files and symbolic links. FALSE leaves the reason in errno. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

/* Copies from `offset` to the end, and gives where that was, or -1. */
gint64 copy_bytes(int from, gint64 offset, int to);

/* These make the folders above `to`, replace it, and keep the mode and the time of change. */
gboolean copy_file(const char *from, const char *to);
gboolean move_file(const char *from, const char *to); /* may leave `from` as well */

gint64 nanoseconds(struct timespec time);

/* Now, by the clock that dates files, in nanoseconds. */
gint64 file_clock(void);
