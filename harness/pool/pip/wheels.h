/* Fetches the wheels of a manifest into the cache, and builds those that nobody published. */
#pragma once

#include "tools/tools.h"

typedef struct {
	Package *pin;
	char *path; /* in the cache, or in a folder that serves as an index */
} Wheel;

/*
 * Each Wheel that can install a pin of a prepared manifest here. A pin of a repository has none.
 * Call cache_hold_wheels() first. The caller owns the result.
 */
GPtrArray *wheels_fetch(Tools *tools, const Manifest *manifest,
			GError **error) G_GNUC_WARN_UNUSED_RESULT;
