/* Takes the installers out of a notebook's shell commands: a case never changes its environment. */
#pragma once

#include <glib.h>

typedef struct Installs Installs;

/* It adds texts to both arrays, which must outlive it. */
Installs *installs_new(GPtrArray *requirements, GPtrArray *notes);
void installs_free(Installs *installs);

/*
 * The commands with `true` in place of each installer, or NULL if there were only installers.
 * `cell` is for the notes. The caller owns the result.
 */
char *installs_take(Installs *installs, const char *commands, size_t cell);
