/* A Measurement in a result. NULL is JSON's null, both ways. The caller owns each result. */
#pragma once

#include "base/json.h"
#include "model/measurement.h"

json_t *measurement_to_json(const Measurement *measurement);
Measurement *measurement_from_json(const json_t *json);
