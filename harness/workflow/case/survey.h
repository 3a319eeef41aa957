/* Lists and validates cases without running them. The caller owns every result. */
#pragma once

#include "base/json.h"

/* {"schema", "cases": [{"name", "title", "source", "target", "tags", "kinds", "boundaries"}]} */
json_t *case_survey_list(const GPtrArray *cases);

/* {"schema", "valid", "cases": [{"name", "problem"}]}. With no arguments, for all of cases/. */
json_t *case_survey_validate(const char *const *arguments, GError **error);
