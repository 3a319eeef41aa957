/* The extras that the user asked for, which a list of pins does not remember. */
#pragma once

#include "pool/provisioner.h"

/* Its dependencies, with those that its extras bring on that Python. The caller owns the array. */
GPtrArray *extras_dependencies(const Provisioner *provisioner, const Package *seen,
			       const char *python);

/* Appends a line such as "jax[tpu]" for each package of the manifest that has extras. */
void extras_require(const Provisioner *provisioner, const Manifest *manifest,
		    GString *requirements);
