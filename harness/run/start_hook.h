/*
 * The Pythons of a command find our recorder through PYTHONPATH, but a command may set that anew.
 * So for the length of its run, a .pth file in the environment leads there too.
 */
#pragma once

#include "pool/lease.h"

typedef struct {
	char *path;
} StartHook;

/* `folder` holds our sitecustomize. NULL if the file cannot be written; the run can do without. */
StartHook *start_hook_new(const Lease *lease, const char *folder);

/* Removes the file. If we are killed first, the pool does, like any other that a run added. */
void start_hook_free(StartHook *hook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StartHook, start_hook_free)
