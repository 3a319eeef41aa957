/* Network namespaces that have only loopback. */
#pragma once

#include <glib.h>

/* What a user namespace needs to keep our ids, written out before fork(). */
typedef struct {
	char uid_map[32];
	char gid_map[32];
} IdentityMaps;

void network_prepare(IdentityMaps *maps);

/* Makes a namespace of a CLONE_NEW kind, inside a user namespace if we lack the privilege. */
gboolean namespace_enter(int kind, const IdentityMaps *maps);

/*
 * Moves the caller, which has one thread, into a new namespace. Safe between fork() and exec().
 * Sets errno on failure, after which the process is fit only to exit.
 */
gboolean network_isolate(const IdentityMaps *maps);

/* Whether loopback is already the only interface that is up. */
gboolean network_is_isolated(void);
