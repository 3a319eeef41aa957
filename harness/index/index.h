/* Asks the indexes and links in force what releases they have. Any thread may call these. */
#pragma once

#include "base/net/http.h"
#include "index/listing.h"
#include "index/settings.h"
#include "model/manifest.h"

typedef struct Index Index;

/* Borrows the context, the settings and all that the options point to. */
Index *index_new(const Context *context, const Settings *settings, const HttpOptions *options);
void index_free(Index *index);

const Settings *index_settings(const Index *index);

/* A client of the caller's own, with the index's certificates and proxy. */
HttpClient *index_new_client(const Index *index);

/* Fetches many listings side by side, for the calls below to find. */
gboolean index_prefetch(Index *index, const GPtrArray *names, GError **error);

/* The index owns the result, which is empty for an unknown package. */
const Listing *index_listing(Index *index, const char *name, GError **error);

/* NULL unless it was fetched before. */
const Listing *index_known_listing(Index *index, const char *name);

/* Fetches the listings of those of the packages that come from an index. */
gboolean index_look_up(Index *index, const GPtrArray *packages, GError **error);

/* The release that a pin names, if its listing was fetched and has it. */
const ListedRelease *index_release(Index *index, const Package *pin);

/* Sets `when` to 0 if the index tells no upload time for any of its pins. */
gboolean index_newest_upload(Index *index, const Manifest *manifest, gint64 *when, GError **error);
