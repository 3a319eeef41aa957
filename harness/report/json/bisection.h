/* A bisection, for programs. This is also the form in which it is stored. */
#pragma once

#include "model/bisection.h"

#include <jansson.h>

/* The caller owns the result. */
json_t *bisection_to_json(const Bisection *bisection);

/* Gives an object the "pins", "removals" and any "build_constraints" that make each Change. */
void pins_put_json(json_t *json, const GPtrArray *changes);
