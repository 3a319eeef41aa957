/* Differences between environments, for programs. The caller owns every result. */
#pragma once

#include "model/comparison.h"

#include <jansson.h>

/* Null for a NULL package. */
json_t *version_to_json(const Package *package);

/*
 * {"kind", "name", "from", "to"}, with null for a side that lacks the package. Where the versions
 * do not tell the two apart, "from_build" and "to_build" do: {"origin", "source", "build", "hash"}.
 */
json_t *change_to_json(const Change *change);
json_t *changes_to_json(const GPtrArray *changes);

/* Whether it takes the source to name a side: a git commit, or a URL that tells no version. */
gboolean change_needs_sources(const Change *change);

/* {"changes": [...]}, and those of the other lists that are not empty. */
json_t *diff_to_json(const Comparison *comparison);

/* Adds "from_build" and "to_build". */
void change_put_builds(json_t *json, const Change *change);
