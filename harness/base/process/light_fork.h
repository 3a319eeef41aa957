/*
 * A child process that shares our memory. fork() would copy the page tables, and then each page
 * that any of our threads writes to, which costs more than all else that we do for a short run.
 */
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct LightFork LightFork;

/*
 * Calls `run` in the child, with every signal blocked. It may make system calls, but must neither
 * allocate nor write beyond its stack, and `data` must outlive it. NULL with errno set on failure.
 */
LightFork *light_fork(int (*run)(void *data), void *data) G_GNUC_WARN_UNUSED_RESULT;

/* It stays the child's until light_fork_join(). */
pid_t light_fork_id(const LightFork *child);

/* Waits until the child has ended, and frees it. */
void light_fork_join(LightFork *child);
