/* The pins that make the bad end pass. Trying them is also how a second cause comes to light. */
#pragma once

#include "search/findings.h"

typedef enum {
	REMEDY_PASSES,
	REMEDY_FAILS, /* in any way */
	REMEDY_UNTESTABLE,
} RemedyState;

/* `bad` with the first culprit at its last good release, or NULL if that has no solution. */
Step remedy_pin_back(const Finding *finding, Candidate *bad, Candidate **pinned);

/* Sets the finding's `pinned`, unless the pin cannot be resolved, and runs it. */
Step remedy_try(Finding *finding, RemedyState *state);

/* Drops each cause whose pin the remedy passes without: it was a fault of some mix, not of bad. */
Step remedy_drop_needless(Search *search);

/* Drops the pins that no blamed one requires, if the remedy passes without them. */
Step remedy_drop_leftovers(Search *search);
