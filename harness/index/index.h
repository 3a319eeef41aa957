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

/* One of the settings' locations, with the keyring's password for it. The caller owns it. */
char *index_address(Index *index, const char *location);

/*
 * Fails, for a caller that needs upload times and has none. The error is INPUT, and `lack`
 * completes "INDEX gives no ...". It is INFRASTRUCTURE if the JSON API, which might have had the
 * times, has failed.
 */
gboolean index_refuse_undated(Index *index, const char *lack, GError **error);

/* Fetches many listings side by side, for the calls below to find. */
gboolean index_prefetch(Index *index, const GPtrArray *names, GError **error);

/* The index owns the result, which is empty for an unknown package. */
const Listing *index_listing(Index *index, const char *name, GError **error);

/* NULL unless it was fetched before. */
const Listing *index_known_listing(Index *index, const char *name);

/* Whether the only index in force has the package, and lists each file with its upload time. */
gboolean index_dates_all_files(Index *index, const char *name);

/* Fetches the listings of those of the packages that come from an index. */
gboolean index_look_up(Index *index, const GPtrArray *packages, GError **error);

/* The release that a pin names, if its listing was fetched and has it. */
const ListedRelease *index_release(Index *index, const Package *pin);

/* Sets `when` to 0 if the index tells no upload time for any of its pins. */
gboolean index_newest_upload(Index *index, const Manifest *manifest, gint64 *when, GError **error);

/*
 * Notes that the indexes had the packages of a manifest: these very releases `just_now`, or else on
 * an earlier day, since when a release may have been removed for good. From now on, to find no
 * release of one is an outage.
 */
void index_note_seen(Index *index, const Manifest *manifest, gboolean just_now);

/*
 * Before a message of UNAVAILABLE is believed, asks again about the packages that it names. Fails
 * with INFRASTRUCTURE if the indexes have lost anything of those that they had in this process.
 */
gboolean index_confirm(Index *index, const char *refusal, GError **error);
