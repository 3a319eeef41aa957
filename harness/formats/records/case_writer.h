/* Writes a case.json as a person would lay it out. */
#pragma once

#include "base/json.h"

/* In the order of its fields, with lists of words on one line. The caller owns the result. */
char *case_definition_to_text(json_t *definition);
