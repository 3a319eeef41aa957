/* How each back end builds its environments. pool.h says what the operations do. */
#pragma once

#include "pool/facts.h"
#include "pool/lease.h"
#include "tools/tools.h"

typedef struct {
	/* Also adds to the facts what it can read of the packages without running anything. */
	Lease *(*lease)(Tools *tools, PinFacts *facts, const Manifest *manifest, GError **error);
	gboolean (*restore)(Tools *tools, Manifest *manifest, const char *folder, GError **error);
	char *(*activation)(const char *folder);
	const char *bundle_note;
} Builder;

extern const Builder pip_builder;
extern const Builder conda_builder;

/*
 * Finds out whether one of pip's pins that has no wheel builds here, and fails with UNAVAILABLE if
 * it does not. Builds nothing whose outcome is known already.
 */
gboolean pin_try_build(Tools *tools, PinFacts *facts, const Interpreter *interpreter,
		       const Package *pin, GError **error);
