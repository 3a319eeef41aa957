/* Asks the indexes and links in force what releases they have. Any thread may call these. */
#pragma once

#include "base/net/http.h"
#include "index/listing.h"
#include "index/settings.h"

typedef struct Index Index;

/* Borrows all that it is given. */
Index *index_new(const Context *context, const Settings *settings, const HttpOptions *options);
void index_free(Index *index);

/* Fetches many listings side by side, for the calls below to find. */
gboolean index_prefetch(Index *index, const GPtrArray *names, GError **error);

/* The index owns the result, which is empty for an unknown package. */
const Listing *index_listing(Index *index, const char *name, GError **error);

/* NULL unless it was fetched before. */
const Listing *index_known_listing(Index *index, const char *name);
