/* How to judge runs that could not use the TPU. */
#pragma once

#include "search/state.h"

/* Busy runs are taken back as they end. If they keep coming, this leaves it to the user. */
void tpu_check_busy(Search *search);

/*
 * An environment without libtpu cannot be tested, unless losing it may be the very cause: the good
 * end has it, and no twin says that all is broken. The caller owns the result.
 */
Outcome *tpu_judge_outcome(const Search *search, const Outcome *outcome);
