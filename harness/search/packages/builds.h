/* Which builds of a conda package are worth a trial. */
#pragma once

#include "model/release.h"

/*
 * Of `all`, each Release that is the likeliest variant of its version: the one most like the two
 * packages, and for that Python. Of those with one build number, only one. `to` and `python` may be
 * NULL. The caller owns the array alone.
 */
GPtrArray *builds_alike(const GPtrArray *all, const Package *from, const Package *to,
			const char *python);
