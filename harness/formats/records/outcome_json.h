/* An outcome as JSON, with nothing lost. The caller owns every result. */
#pragma once

#include "model/outcome.h"

#include <jansson.h>

json_t *outcome_to_json(const Outcome *outcome);
Outcome *outcome_from_json(const json_t *json, GError **error) G_GNUC_WARN_UNUSED_RESULT;
