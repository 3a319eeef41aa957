/* Declared requirements that an environment is known to live without. No I/O. */
#pragma once

#include "model/manifest.h"
#include "model/requirement.h"

typedef enum {
	WAIVE_CONFLICTS,
	WAIVE_CONFLICTS_AND_GAPS, /* also where the package that is required is not there */
} Waive;

/*
 * The entries of uv's "exclude-dependencies" for what either described manifest breaks. `second`
 * may be NULL. The caller owns the result.
 */
char *waivers_write(const Manifest *first, const Manifest *second, Waive waive);

/* Likewise for the distributions that packages of another kind hold, which uv must not add. */
char *waivers_of_provided(const Manifest *manifest);

/* Whether the manifest has the package, at a version that the requirement admits. */
gboolean requirement_is_met(const Requirement *requirement, const Manifest *manifest);
