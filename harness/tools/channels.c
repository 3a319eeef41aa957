/*
 * When a channel's listing for this platform is refused or down, micromamba goes on with "noarch"
 * alone, and says nothing. So a channel counts as loaded only once it has shown a package that was
 * built for a platform, and from then on every call is answered from that copy of its listing.
 */
#include "tools/channels.h"

#include "base/error.h"
#include "formats/environments/conda_record.h"
#include "model/conda_version.h"
#include "tools/mamba.h"

struct Channels {
	const Context *context;
	GMutex mutex;
	GHashTable *offers; /* an array of Offer, by "channel::name" */
	GHashTable *asked;  /* "channel::specification" */
	GHashTable *loaded; /* channels */
};

static void offer_free(void *data)
{
	Offer *offer = data;

	package_unref(offer->package);
	json_decref(offer->record);
	g_free(offer);
}

Channels *channels_new(const Context *context)
{
	Channels *channels = g_new0(Channels, 1);

	channels->context = context;
	g_mutex_init(&channels->mutex);
	channels->offers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						 (GDestroyNotify)g_ptr_array_unref);
	channels->asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	channels->loaded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return channels;
}

void channels_free(Channels *channels)
{
	g_mutex_clear(&channels->mutex);
	g_hash_table_unref(channels->offers);
	g_hash_table_unref(channels->asked);
	g_hash_table_unref(channels->loaded);
	g_free(channels);
}

const Context *channels_context(const Channels *channels)
{
	return channels->context;
}

const char *channel_of(const Package *pin)
{
	return pin->source ? pin->source : CONDA_FORGE;
}

static char *key_of(const Package *pin, const char *version)
{
	return g_strconcat(channel_of(pin), "::", pin->name, "=", version, NULL);
}

static GPtrArray *offers_like(Channels *channels, const Package *like)
{
	g_autofree char *key = key_of(like, "");
	GPtrArray *offers = g_hash_table_lookup(channels->offers, key);

	if (!offers) {
		offers = g_ptr_array_new_with_free_func(offer_free);
		g_hash_table_insert(channels->offers, g_steal_pointer(&key), offers);
	}
	return offers;
}

static const Offer *find_build(const GPtrArray *offers, const Package *pin)
{
	for (guint i = 0; pin->build && i < offers->len; i++) {
		const Offer *offer = offers->pdata[i];

		if (package_same_pin(offer->package, pin))
			return offer;
	}
	return NULL;
}

static const Offer *add_offer(Channels *channels, json_t *record, const char *source)
{
	g_autoptr(Package) package = conda_record_read(record);

	if (!package || !json_get_text(record, "url"))
		return NULL;
	g_free(package->source);
	package->source = g_strdup(source);
	if (g_strcmp0(json_get_text(record, "subdir"), "noarch") != 0)
		g_hash_table_add(channels->loaded, g_strdup(channel_of(package)));

	GPtrArray *offers = offers_like(channels, package);
	const Offer *known = find_build(offers, package);
	if (known)
		return known;

	Offer *offer = g_new0(Offer, 1);
	offer->package = g_steal_pointer(&package);
	offer->uploaded = json_integer_value(json_object_get(record, "timestamp"));
	offer->record = json_incref(record);
	g_ptr_array_add(offers, offer);
	return offer;
}

const Offer *channels_adopt(Channels *channels, json_t *record, const char *source)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&channels->mutex);

	return add_offer(channels, record, source);
}

static gboolean was_asked(const Channels *channels, const Package *pin)
{
	g_autofree char *this = key_of(pin, pin->version);
	g_autofree char *all = key_of(pin, "");

	return g_hash_table_contains(channels->asked, this) ||
	       g_hash_table_contains(channels->asked, all);
}

static gboolean refuse_outage(const char *channel, const char *missing, GError **error)
{
	return error_infrastructure(
		error,
		"the channel %s lists no %s, and nothing for this platform, so it may be down or "
		"be denying access; check the network and your .condarc",
		channel, missing);
}

/* Asks about those of the pins that are new, and on the channel of `first`. */
static gboolean search(Channels *channels, const Package *first, const GPtrArray *pins,
		       GError **error)
{
	const char *channel = channel_of(first);
	gboolean loaded = g_hash_table_contains(channels->loaded, channel);
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);

	g_strv_builder_add_many(builder, "search", "--override-channels", "--channel", channel,
				NULL);
	if (!loaded && !first->source)
		g_strv_builder_add(builder, "python");
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];
		g_autofree char *specification =
			g_strjoin("=", pin->name, *pin->version ? pin->version : NULL, NULL);

		if (!g_str_equal(channel_of(pin), channel) || was_asked(channels, pin))
			continue;
		g_strv_builder_add(builder, specification);
		g_ptr_array_add(keys, key_of(pin, pin->version));
	}
	context_report(channels->context, PROGRESS_ACTIVITY, "asking the channel %s", channel);

	g_auto(GStrv) arguments = g_strv_builder_end(builder);
	g_autoptr(json_t) answer =
		mamba_run(channels->context, (const char *const *)arguments, !loaded, error);
	const json_t *records = json_object_get(json_object_get(answer, "result"), "pkgs");
	if (!answer)
		return FALSE;
	for (size_t i = 0; i < json_array_size(records); i++)
		add_offer(channels, json_array_get(records, i), first->source);
	if (!first->source && !g_hash_table_contains(channels->loaded, channel))
		return refuse_outage(channel, "Python", error);
	for (guint i = 0; i < keys->len; i++)
		g_hash_table_add(channels->asked, g_strdup(keys->pdata[i]));
	return TRUE;
}

static gboolean check_words(const Package *pin, GError **error)
{
	if (conda_word_is_valid(pin->name) && conda_word_is_valid(channel_of(pin)) &&
	    (!*pin->version || conda_word_is_valid(pin->version)))
		return TRUE;
	return error_refuse(
		error, "'%s %s' is not a valid conda package name and version; correct the pin",
		pin->name, pin->version);
}

gboolean channels_look_up(Channels *channels, const GPtrArray *pins, GError **error)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&channels->mutex);

	for (guint i = 0; i < pins->len; i++) {
		if (!check_words(pins->pdata[i], error))
			return FALSE;
	}
	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		if (!was_asked(channels, pin) && !find_build(offers_like(channels, pin), pin) &&
		    !search(channels, pin, pins, error))
			return FALSE;
	}
	return TRUE;
}

static int compare_offers(const void *first, const void *second)
{
	const Offer *a = *(const Offer *const *)first;
	const Offer *b = *(const Offer *const *)second;
	int order = conda_release_compare(a->package->version, a->package->build,
					  b->package->version, b->package->build);

	if (order == 0 && a->uploaded != b->uploaded)
		return a->uploaded < b->uploaded ? -1 : 1;
	return order ? order : strcmp(a->package->build, b->package->build);
}

GPtrArray *channels_offers(Channels *channels, const Package *like)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&channels->mutex);
	GPtrArray *offers = g_ptr_array_new();

	g_ptr_array_extend(offers, offers_like(channels, like), NULL, NULL);
	g_ptr_array_sort(offers, compare_offers);
	return offers;
}

GPtrArray *channels_all_offers(Channels *channels, const Package *like, GError **error)
{
	g_autoptr(Package) any = package_at_release(like, "");
	g_autoptr(GPtrArray) alone = g_ptr_array_new();

	g_ptr_array_add(alone, any);
	return channels_look_up(channels, alone, error) ? channels_offers(channels, like) : NULL;
}

const Offer *channels_find(Channels *channels, const Package *pin)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&channels->mutex);

	return find_build(offers_like(channels, pin), pin);
}

gboolean channels_confirm_absence(Channels *channels, const Package *pin, GError **error)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&channels->mutex);
	g_autofree char *release = package_release(pin);
	g_autofree char *missing = g_strjoin(" ", pin->name, release, NULL);

	return g_hash_table_contains(channels->loaded, channel_of(pin)) ||
	       refuse_outage(channel_of(pin), missing, error);
}
