/* What `lastgood doctor` found, for a terminal. */
#pragma once

#include "base/json.h"

/* The caller owns the result. */
char *doctor_to_text(const json_t *findings, gboolean colour);
