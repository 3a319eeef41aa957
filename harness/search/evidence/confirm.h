/*
 * The last word on a boundary: fresh runs of both sides, until neither chance nor the time
 * at which they ran is an explanation.
 */
#pragma once

#include "search/evidence/judge.h"

/* The less likely a claim is on its face, and the more a wrong one costs, the more it must show. */
typedef enum {
	CLAIM_CULPRIT,
	CLAIM_FURTHER_CULPRIT, /* of the same cause */
	CLAIM_LATER_FIX,
	CLAIM_ANOTHER_TEST, /* that a confirmed culprit breaks this test too */
	CLAIM_LINES,        /* that some hunks of a confirmed change are enough */
} Claim;

/* The proof must lie in the runs of one kind of host. */
Step confirm_pair(const Question *question, Pair pair, Claim claim, double *confidence);
