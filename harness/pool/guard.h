/*
 * Keeps what a run does to its environment from reaching any later run. Each `slot` here is the
 * path of a slot's folder, and the caller holds that slot's lock.
 */
#pragma once

#include "pool/lease.h"

/* A pattern for the folders of all slots, below the cache. */
#define GUARD_SLOTS "environments/*/[0-9]*"

/* Undoes the damage of runs whose lastgood was killed. Call it before anything is installed. */
gboolean guard_recover(const Context *context, GError **error);
/* Likewise for one slot. */
gboolean guard_recover_slot(const Context *context, const char *slot, GError **error);

/* Whether the slot must be built afresh. A new one is dirty too, until guard_reset(). */
gboolean guard_is_dirty(const char *slot);
/* Call it after removing the slot's environment, and before building the next. */
gboolean guard_reset(const char *slot, GError **error);

/* Call the first before an environment is changed on purpose, and the second once it is ready. */
gboolean guard_unseal(const char *slot, GError **error);
gboolean guard_seal(const Context *context, const Lease *lease, GError **error);
/* Between those two: whether a change that failed has left every file as it was. */
gboolean guard_is_as_sealed(const char *slot);
