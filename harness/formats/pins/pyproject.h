/* Writes a pin into a pyproject.toml. */
#pragma once

#include "formats/pins/edit.h"

/*
 * Pins each requirement of the package. If there is none it adds one: with `for_uv` to uv's
 * constraints, which are not published, and else to the project's dependencies.
 */
gboolean pyproject_pin(Edit *edit, const Pin *pin, gboolean for_uv, GError **error);

/* Leaves the requirements alone, and constrains uv where the marker holds. */
gboolean pyproject_constrain(Edit *edit, const Pin *pin, const char *marker, GError **error);

/* Writes the pin of a build tool among uv's build constraints. */
gboolean pyproject_constrain_builds(Edit *edit, const Pin *pin, GError **error);
