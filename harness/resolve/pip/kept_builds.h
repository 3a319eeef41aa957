/* The wheels that were built from one source archive, each with the tools that built it. */
#pragma once

#include "model/manifest.h"

/*
 * The path of a wheel in the folder that the build tools of `manifest` would have built, or of any
 * if that is NULL; or NULL. Sets `used` to its tools. The caller owns both.
 */
char *kept_builds_find(const char *folder, const Manifest *manifest, Manifest **used);

/*
 * Keeps a wheel that was built with the tools `used`, where those of `allowed` or earlier ones were
 * to be had. Gives its new path, which the caller owns.
 */
char *kept_builds_add(const char *folder, const char *wheel, const Manifest *used,
		      const Manifest *allowed, GError **error) G_GNUC_WARN_UNUSED_RESULT;
