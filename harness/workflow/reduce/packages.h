/* Which packages a reduced case needs. The caller owns every result. */
#pragma once

#include "workflow/reduce/trying.h"

/*
 * The side with only what the runs of the candidates imported, what that requires, and what the
 * cause blames. `twin` may be NULL. A conda environment stays whole.
 */
Manifest *packages_narrow(const Original *original, const Manifest *side, const Tried *best,
			  const Tried *twin, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The names of those that both sides have for the candidate's imports, as far as that is known. */
json_t *packages_list_required(const Tried *best, Sides sides);
