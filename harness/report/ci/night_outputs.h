/* A night, as CI systems take it. Every result names its target. The caller owns what it gets. */
#pragma once

#include "model/night.h"

/* JUnit XML with a suite for each track. It has a failure or an error unless the night is green. */
char *night_to_junit(const Night *night);

/* What broke, why, and what to pin. It always fits into $GITHUB_STEP_SUMMARY, and into an issue. */
char *night_to_markdown(const Night *night);

/* GitHub's workflow commands, a line each, and no more than it shows for a step. May be empty. */
char *night_to_annotations(const Night *night);
