/* Establishes that there is something to search: one end passes, and the other fails. */
#pragma once

#include "search/findings.h"

/* Sets the search's good end from its waypoints, or gives up. */
Step ends_find_good(Search *search);

/*
 * Learns the signature, unless one is given, and completes the question. Gives up unless the ends
 * differ.
 */
Step ends_check(Question *question, const char *signature);
