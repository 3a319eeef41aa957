/* What resolving can learn only by installing something. pool/ implements it. */
#pragma once

#include "tools/interpreter.h"

typedef struct Installer Installer;

struct Installer {
	/*
	 * Each of `pins`, which belong to the prepared manifest, as it is seen once installed: with
	 * its requirements, modules and distributions. One that does not build has none. The caller
	 * owns the result.
	 */
	Manifest *(*inspect)(Installer *installer, const Manifest *manifest, const GPtrArray *pins,
			     GError **error);

	/* Fails with UNAVAILABLE, in the build's own words, if the pin's source does not build. */
	gboolean (*try_build)(Installer *installer, const Interpreter *interpreter,
			      const Package *pin, GError **error);

	/*
	 * The build tools that the pin needs, from a build with those of a Unix time. Sets `builds`
	 * if that succeeded. The caller owns the result.
	 */
	Manifest *(*find_tools)(Installer *installer, const Package *pin, const char *python,
				gint64 when, gboolean *builds, GError **error);
};
