/*
 * Old releases lack upper bounds, so mixes of ends that are years apart often fail on import. The
 * environments of the days between them did exist, and are the better way to bring the ends closer.
 */
#pragma once

#include "search/findings.h"
#include "search/packages/changes.h"

/* Where that has shown, leaves the edge with a closer pair, and with its near side as `origin`. */
Step days_narrow(const Question *question, const Changes *changes, Edge *edge);
