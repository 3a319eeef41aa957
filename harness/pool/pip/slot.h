/* A slot of the pool that holds a venv, locked for as long as we hold it. */
#pragma once

#include "pool/pip/venv.h"

typedef struct {
	char *folder;
	int lock_fd;
	Venv *venv;
	GHashTable *kilobytes; /* of each package in it, by name */
} Slot;

/* The free one that is cheapest to turn into `manifest`, or a new one. */
Slot *slot_acquire(Tools *tools, const Interpreter *interpreter, const Manifest *manifest,
		   GError **error) G_GNUC_WARN_UNUSED_RESULT;
void slot_free(Slot *slot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slot, slot_free)

/* Whether any slot, free or not, has the pin installed. */
gboolean slots_hold(const Tools *tools, const Interpreter *interpreter, const Package *pin);

/* Marks it as half-built until the next slot_commit(), whatever becomes of this process. */
gboolean slot_begin(const Slot *slot, GError **error);
gboolean slot_commit(const Slot *slot, const Manifest *contents, GError **error);
