/* The results of single tests over the nights. store/nights.h reads and writes them with a night.
 */
#pragma once

#include "model/night.h"
#include "store/sql.h"

/* Adds the result of a test to the night `run`. `causes` is their text, as the store has it. */
void store_put_test(Transaction *transaction, gint64 run, const NightResult *result,
		    const char *causes);
