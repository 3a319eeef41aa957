/* A line of an environment.yml that leaves the release open. */
#pragma once

#include "model/requirement.h"

/*
 * From "[CHANNEL::]NAME[RANGE[=BUILD]]", as people write it or as requirement_to_text() does. NULL
 * if it is neither. `channel` is for one that names none, and may be NULL. The caller owns it.
 */
Requirement *conda_range_parse(const char *spec, const char *channel);
