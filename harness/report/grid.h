/* A run's grid, for people and for programs. The caller owns every result. */
#pragma once

#include "model/grid.h"

#include <jansson.h>

/* "new failure" */
const char *judgement_words(Judgement judgement);

/* "5 passed, 2 known failures, 1 untestable" */
char *grid_summary(const Grid *grid);

/* The grid, then what failed and why. */
char *grid_to_text(const Grid *grid, gboolean colour);

json_t *grid_to_json(const Grid *grid);
