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
/* Locks a file or folder that is there, with LOCK_SH or LOCK_EX, or returns -1 at once. */
int lock_existing(const char *path, int kind);
