/* Establishes that there is something to search: one end passes, and the other fails. */
#pragma once

#include "search/findings.h"

/* Sets the search's good end from its waypoints, or gives up. */
gboolean ends_find_good(Search *search);

/*
 * Learns the signature, unless one is given, and completes the question. Sets `differ`, or else
 * gives up with a verdict and a reason.
 */
gboolean ends_settle(Question *question, const char *signature, gboolean *differ);
