/* The extras that the user asked for, which a list of pins does not remember. */
#pragma once

#include "model/manifest.h"

/* Each Requirement among those, which may be NULL, that names an extra. The caller owns them. */
GPtrArray *extras_new(const char *const *requirements);

/* Its dependencies, with those that its extras bring on that Python. The caller owns the array. */
GPtrArray *extras_dependencies(const GPtrArray *extras, const Package *seen, const char *python);

/* Appends a line such as "jax[tpu]" for each package of the manifest that has extras. */
void extras_require(const GPtrArray *extras, const Manifest *manifest, GString *requirements);
