/*
 * Variables that name a native library, such as TPU_LIBRARY_PATH. Left as they came, they would
 * have every environment load one copy, whatever its own wheel holds.
 */
#pragma once

#include "base/context.h"
#include "model/manifest.h"

/*
 * Makes them lead to the wheels of the environment at `prefix`, and warns of each that changes. A
 * library that no wheel holds, there or elsewhere, stays. Takes `envp`; the caller owns the result.
 */
GStrv library_paths_for_built(const Context *context, GStrv envp, const char *prefix,
			      const Manifest *manifest);

/*
 * The same for a live environment. Only a path into another environment's copy of a wheel changes.
 */
GStrv library_paths_for_live(const Context *context, GStrv envp, const char *prefix);
