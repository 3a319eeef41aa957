/* The sole use of one built environment. */
#pragma once

#include "base/context.h"

/* A built environment, which nobody else uses or changes until the lease is freed. */
typedef struct {
	char *prefix;     /* the venv, or the conda prefix */
	char *python;     /* its interpreter */
	gboolean changed; /* something was installed for this lease, so bytecode is missing */
	/* To put first on LD_LIBRARY_PATH: a folder with only its libpython in it; or NULL. */
	char *library_path;
	int lock_fd;
} Lease;

/*
 * Call these around a run, once for each lease. Whatever it does to the environment is undone, by
 * a later command if this one is killed. The end fails if the run's outcome cannot be trusted.
 */
gboolean lease_begin_run(const Lease *lease, GError **error);
gboolean lease_end_run(const Context *context, const Lease *lease, GError **error);
/* For one that may be changed at will, as from a shell: it is built afresh before its next use. */
gboolean lease_give_away(const Lease *lease, GError **error);
/* The caller owns the result. */
char *lease_site_packages(const Lease *lease);
void lease_free(Lease *lease);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lease, lease_free)
