/* What conda channels offer, asked through micromamba and remembered. Any thread may call these. */
#pragma once

#include "base/context.h"
#include "base/json.h"
#include "model/manifest.h"

typedef struct {
	Package *package; /* with its dependencies as the channel has them today */
	gint64 uploaded;  /* Unix time, or 0 */
	json_t *record;   /* its URL may hold credentials */
} Offer;

/* Owns every Offer. */
typedef struct Channels Channels;

Channels *channels_new(const Context *context);
void channels_free(Channels *channels);
const Context *channels_context(const Channels *channels);

/* Fetches the offers of each pin's version and its series; for a version of "", all of them. */
gboolean channels_look_up(Channels *channels, const GPtrArray *pins, GError **error);

/*
 * Those fetched so far with that name and channel, by version, build number and time. The caller
 * owns the array alone.
 */
GPtrArray *channels_offers(Channels *channels, const Package *like);

/* Looks up and gives all of them. */
GPtrArray *channels_all_offers(Channels *channels, const Package *like,
			       GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The offer of exactly that build, if it was fetched; or NULL. */
const Offer *channels_find(Channels *channels, const Package *pin);

/* Remembers a record that the solver chose from that channel. NULL if it cannot be read. */
const Offer *channels_adopt(Channels *channels, json_t *record, const char *source);

/* Fails with INFRASTRUCTURE if the pin may seem to be missing only because of an outage. */
gboolean channels_confirm_absence(Channels *channels, const Package *pin, GError **error);

const char *channel_of(const Package *pin);
