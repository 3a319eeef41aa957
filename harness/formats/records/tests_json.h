/* The results of a run's tests as JSON, with nothing lost. The caller owns every result. */
#pragma once

#include "model/tests.h"

#include <jansson.h>

/* JSON null for NULL, and the reverse. */
json_t *tests_to_json(const TestResults *tests);
TestResults *tests_from_json(const json_t *json);
