/*
 * Distinguishes an index that has lost a release, which is an outage, from one that never had it.
 * No I/O.
 */
#pragma once

#include "index/listing.h"

/* What the indexes were seen to have, other than in a listing of ours. */
typedef GHashTable Sightings;

Sightings *sightings_new(void);

/* `version` may be NULL. */
void sightings_add(Sightings *sightings, const char *name, const char *version);

/*
 * What a listing lacks that was there before, as "alpha" or "alpha 1.2"; or NULL. `earlier` is a
 * listing of the same package, and may be NULL. A release that is known only from a sighting counts
 * if `refusal` names it. The caller owns the result.
 */
char *losses_find(Sightings *sightings, const Listing *earlier, const Listing *listing,
		  const char *refusal);

/* Whether a message has that name or version as a word of its own. */
gboolean refusal_names(const char *refusal, const char *word);
