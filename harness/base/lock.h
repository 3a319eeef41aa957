/* Locks between processes, which end with their holder. */
#pragma once

#include "base/context.h"

#include <sys/file.h>

/*
 * Locks a file, making it and its folders. Returns the descriptor to close, or -1: with an error,
 * or without one if someone else has the lock.
 */
int lock_try(const char *path, GError **error);
int lock_wait(const Context *context, const char *path, GError **error);
/* One pause of a wait for the lock, which the user is told of once. `pauses` starts at 0. */
gboolean lock_pause(const Context *context, const char *path, guint *pauses, GError **error);
/* Locks a file or folder that is there, with LOCK_SH or LOCK_EX, or returns -1 at once. */
int lock_existing(const char *path, int kind);
