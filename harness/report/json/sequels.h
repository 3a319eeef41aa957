/* What `upstream` and `reduce` found, for programs. This is also the form in which it is stored. */
#pragma once

#include "base/json.h"
#include "model/reduction.h"
#include "model/upstream.h"

/* The caller owns every result. NULL becomes JSON's null, and all but an object becomes NULL. */
json_t *upstream_to_json(const Upstream *upstream);
Upstream *upstream_from_json(const json_t *json);
json_t *reduction_to_json(const Reduction *reduction);
Reduction *reduction_from_json(const json_t *json);

/* Of an array of Upstream. */
json_t *upstreams_to_json(const GPtrArray *upstreams);
