/* Writes the results of single tests as spans of nights, for store_put_night(). */
#pragma once

#include "model/night.h"
#include "store/sql.h"

/* What the results of cases and of tests both begin with. */
#define FINDING_COLUMNS \
	"state, regression, known, detail, since, causes, bisection, unexplained, pending"

/* Adds the result of a test to the night `run`. `causes` is their text, as the store has it. */
void store_put_test(Transaction *transaction, gint64 run, const NightResult *result,
		    const char *causes);
