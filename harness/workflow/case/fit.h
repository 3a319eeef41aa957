/* How a case's requirements fit an environment. */
#pragma once

#include "model/case.h"
#include "model/manifest.h"

/* A sentence about the first requirement that the manifest does not meet, or NULL. Free it. */
char *case_unmet_requirement(const Case *subject, const Manifest *manifest);

/* The requirements to narrow the manifest to, or NULL to take all of it. Free them. */
GStrv case_narrowing(const Case *subject, const Manifest *manifest);
