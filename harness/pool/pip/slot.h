/* One venv of the pool in the cache, locked for as long as we hold it. */
#pragma once

#include "pool/provisioner.h"

typedef struct {
	const Interpreter *interpreter;
	char *folder;
	char *prefix;
	char *python;
	char *site_packages;
	int lock_fd;
	/* What it is known to hold, in full; NULL if it is new or was left half-built. */
	Manifest *contents;
	GHashTable *kilobytes; /* of each of those, by name */
	GHashTable *roots;     /* likewise installed_roots(), where known; or NULL */
} Slot;

/* The free one that is cheapest to turn into `manifest`, or a new one. */
Slot *slot_acquire(Provisioner *provisioner, const Interpreter *interpreter,
		   const Manifest *manifest, GError **error) G_GNUC_WARN_UNUSED_RESULT;
void slot_free(Slot *slot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slot, slot_free)

/* Whether any of the pool, free or not, has the pin installed. */
gboolean slots_hold(const Provisioner *provisioner, const Interpreter *interpreter,
		    const Package *pin);

/* Marks it as half-built until the next slot_commit(), whatever becomes of this process. */
gboolean slot_begin(const Slot *slot, GError **error);
gboolean slot_commit(const Slot *slot, const Manifest *contents, GError **error);

/* Fails with UNAVAILABLE unless exactly those distributions are on disk. */
gboolean slot_verify(const Slot *slot, const Manifest *manifest, GError **error);
/* Likewise for a list of Installed. */
gboolean installed_verify(const GPtrArray *on_disk, const Manifest *manifest, GError **error);

/* Turns it into `manifest`, from its contents. */
gboolean slot_sync(Provisioner *provisioner, const Slot *slot, const Manifest *manifest,
		   GError **error);

/*
 * Some wheels, such as torch_xla's, link against libpython, which a static interpreter has not
 * loaded. Gives a folder for LD_LIBRARY_PATH, which the caller owns; or NULL.
 */
char *slot_expose_libpython(const Slot *slot);

/* Notes what provision_describe() needs of the `manifest` that it holds, to spare a rebuild. */
void slot_describe(Provisioner *provisioner, const Slot *slot, const Manifest *manifest);

/* Installs its distributions over those that conda put there. The slot need not be of the pool. */
gboolean slot_overlay(Provisioner *provisioner, const Slot *slot, const Manifest *manifest,
		      GError **error);
