/*
 * Brings what runs wrote into the user's real folders. A view would show whatever appears there
 * while it is in use, so outputs wait in the store until no other run has one.
 */
#pragma once

#include "base/context.h"
#include "run/files/ledger.h"

/* Where the output for `path` waits. `folder` is the ledger's. The caller owns the result. */
char *outputs_waiting_path(const char *folder, const char *path);

/* Moves all that waits into place, but over no file that the user has changed after `since`. */
void outputs_deliver(const Context *context, Ledger *ledger, const char *folder, gint64 since);

/* Adds what `fd` holds from `offset` on to the file at `path`. Gives where that ended, or -1. */
gint64 outputs_append(Ledger *ledger, const char *path, int fd, gint64 offset);

/* Takes back an output that the run has deleted again. */
void outputs_withdraw(const Ledger *ledger, const char *path);
