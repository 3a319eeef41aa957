/* A way from one commit to another, of the steps that change a package's files. */
#pragma once

#include "workflow/upstream/code.h"

/*
 * An array of Commit: the start, the steps back to where the histories of the two fork, and the
 * steps from there to `to`. With `from_fork` it starts at the fork. The caller owns it.
 */
GPtrArray *path_between(const Context *context, const PackageCode *code, const char *from,
			const char *to, gboolean from_fork,
			GError **error) G_GNUC_WARN_UNUSED_RESULT;
