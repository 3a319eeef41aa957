/*
 * Keeps what a run does to its environment from every later one. A `place` is a folder of a pool,
 * which holds one environment, and whose lock the caller has.
 */
#pragma once

#include "pool/lease.h"

#define GUARD_SLOTS "environments/*/[0-9]*"

/* Deals with the runs whose lastgood was killed. Call it before anything is installed. */
gboolean guard_recover(const Context *context, GError **error);
/* Likewise for one place. */
gboolean guard_recover_slot(const Context *context, const char *place, GError **error);

/* Whether it must be built afresh. */
gboolean guard_is_dirty(const char *place);
/* Call it after removing the environment, and before building the next. */
gboolean guard_reset(const char *place, GError **error);

/* Call these before an environment is changed on purpose, and once it is ready. */
gboolean guard_unseal(const char *place, GError **error);
gboolean guard_seal(const Context *context, const Lease *lease, GError **error);
/* Between those two: whether a change that failed has left every file as it was. */
gboolean guard_is_as_sealed(const char *place);
