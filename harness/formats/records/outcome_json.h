/* An outcome as JSON, with nothing lost. The caller owns every result. */
#pragma once

#include "model/outcome.h"

#include <jansson.h>

json_t *outcome_to_json(const Outcome *outcome);
Outcome *outcome_from_json(const json_t *json, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Only the fields that say how it failed, or that it had no program to start; else JSON null. */
json_t *outcome_failure_to_json(const Outcome *outcome);

/* Sets those fields, once. An older record has no such `json`, and they come from its texts. */
void outcome_failure_from_json(Outcome *outcome, const json_t *json);
