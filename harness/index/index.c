#include "index/index.h"

#include "base/error.h"
#include "base/file.h"
#include "base/secrets.h"
#include "index/keyring.h"
#include "index/losses.h"
#include "index/upload_times.h"
#include "model/manifest_pins.h"

#define SIMPLE_API                                                                         \
	"application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, " \
	"text/html;q=0.01"

struct Index {
	const Context *context;
	const Settings *settings;
	HttpOptions options;
	Platform platform;
	Keyring *keyring; /* NULL unless the settings name one */

	GMutex fetching; /* guards the client and the pages */
	HttpClient *client;
	TimesApi times;
	GPtrArray *link_pages; /* the text of each find-links page; NULL until it is needed */

	GMutex mutex;
	GHashTable *listings;
	Sightings *sightings; /* has every package with a listing that is not empty */
};

/* One request for each of several listings. */
typedef struct {
	Index *index;
	const char *location;
	GPtrArray *listings;
	gboolean forbade;
} Round;

Index *index_new(const Context *context, const Settings *settings, const HttpOptions *options)
{
	Index *index = g_new0(Index, 1);

	index->context = context;
	index->settings = settings;
	index->options = *options;
	platform_detect(&index->platform);
	g_mutex_init(&index->fetching);
	g_mutex_init(&index->mutex);
	index->client = http_client_new(context, options);
	index->keyring = settings->keyring ? keyring_new(context) : NULL;
	index->times = (TimesApi){ .context = context, .client = index->client };
	index->times.silent = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	index->listings =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)listing_free);
	index->sightings = sightings_new();
	return index;
}

void index_free(Index *index)
{
	if (!index)
		return;
	platform_clear(&index->platform);
	g_mutex_clear(&index->fetching);
	g_mutex_clear(&index->mutex);
	http_client_free(index->client);
	keyring_free(index->keyring);
	g_hash_table_unref(index->times.silent);
	g_clear_pointer(&index->link_pages, g_ptr_array_unref);
	g_hash_table_unref(index->listings);
	g_hash_table_unref(index->sightings);
	g_free(index);
}

const Settings *index_settings(const Index *index)
{
	return index->settings;
}

HttpClient *index_new_client(const Index *index)
{
	return http_client_new(index->context, &index->options);
}

char *index_address(Index *index, const char *location)
{
	return index->keyring ? keyring_complete(index->keyring, location) : g_strdup(location);
}

gboolean index_refuse_undated(Index *index, const char *lack, GError **error)
{
	g_autofree char *indexes = settings_describe(index->settings);

	if (g_atomic_int_get(&index->times.has_failed))
		return error_infrastructure(error,
					    "cannot get upload times from %s, because its JSON API "
					    "is failing; try again later",
					    indexes);
	return error_refuse(error, "%s gives no %s", indexes, lack);
}

static gboolean refuse(const char *location, long status, GError **error)
{
	g_autofree char *shown = secrets_hide(location);
	gboolean denied = status == 401 || status == 403 || status == 407;

	return error_infrastructure(
		error, "the index %s answers HTTP %ld%s; check %s", shown, status,
		status == 200 ? " with a page that is not a list of package files" : "",
		denied ? "its address and your credentials" : "its address");
}

static gboolean take_listing(guint position, const HttpResponse *response, void *data,
			     GError **error)
{
	Round *round = data;

	round->forbade |= response->status == 403;
	if (response->status == 403 || response->status == 404 || response->status == 410)
		return TRUE;
	if (response->status == 200 && listing_add_page(round->listings->pdata[position],
							response->body, &round->index->platform))
		return TRUE;
	return refuse(round->location, response->status, error);
}

typedef struct {
	long status;
	char *text;
} Page;

static gboolean take_page(G_GNUC_UNUSED guint position, const HttpResponse *response, void *data,
			  G_GNUC_UNUSED GError **error)
{
	*(Page *)data = (Page){ response->status, g_strdup(response->body) };
	return TRUE;
}

static gboolean get_page(Index *index, const char *url, Page *page, GError **error)
{
	return http_get_all(index->client, (const char *[]){ url, NULL }, "text/html", take_page,
			    page, error);
}

static gboolean round_run(Round *round, const char *address, GError **error)
{
	g_auto(GStrv) urls = g_new0(char *, round->listings->len + 1);

	for (guint i = 0; i < round->listings->len; i++) {
		const Listing *listing = round->listings->pdata[i];

		urls[i] = g_build_path("/", address, listing->name, "/", NULL);
	}
	return http_get_all(round->index->client, (const char *const *)urls, SIMPLE_API,
			    take_listing, round, error);
}

/* An extra index in a storage bucket says 403 for what it lacks, but shows its front page. */
static gboolean excuse_forbidden(Index *index, const char *location, GError **error)
{
	const GPtrArray *indexes = index->settings->indexes;
	g_autofree char *address = index_address(index, location);
	g_autofree char *front = g_build_path("/", address, "/", NULL);
	Page page = { .status = 403 };

	if (location != indexes->pdata[indexes->len - 1] && !get_page(index, front, &page, error))
		return FALSE;
	g_free(page.text);
	return page.status == 200 || refuse(location, 403, error);
}

static gboolean ask_remote(Index *index, const char *location, GPtrArray *listings, GError **error)
{
	Round round = { .index = index, .location = location, .listings = listings };
	g_autofree char *address = index_address(index, location);

	if (!round_run(&round, address, error))
		return FALSE;
	if (round.forbade && !excuse_forbidden(index, location, error))
		return FALSE;
	return upload_times_ask(&index->times, location, address, listings, error);
}

static gboolean ask_folder(Index *index, const char *folder, GPtrArray *listings, GError **error)
{
	if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
		return error_refuse(error,
				    "the index %s is neither a URL nor a folder; check its address",
				    folder);
	for (guint i = 0; i < listings->len; i++) {
		Listing *listing = listings->pdata[i];
		g_autofree char *path = g_build_filename(folder, listing->name, "index.html", NULL);
		g_autofree char *page = file_read_text(path, NULL);

		if (page)
			listing_add_page(listing, page, &index->platform);
	}
	return TRUE;
}

static gboolean ask_indexes(Index *index, const GPtrArray *listings, GError **error)
{
	const Settings *settings = index->settings;
	gboolean first_only = strcmp(settings->strategy, "first-index") == 0;

	for (guint i = 0; i < settings->indexes->len; i++) {
		const char *location = settings->indexes->pdata[i];
		g_autoptr(GPtrArray) open = g_ptr_array_new();

		for (guint l = 0; l < listings->len; l++) {
			Listing *listing = listings->pdata[l];

			if (!first_only || listing->releases->len == 0)
				g_ptr_array_add(open, listing);
		}
		if (!(location_is_remote(location) ? ask_remote : ask_folder)(index, location, open,
									      error))
			return FALSE;
	}
	return TRUE;
}

static char *read_link_page(Index *index, const char *location, GError **error)
{
	Page page = { 0 };

	if (!location_is_remote(location))
		return g_file_test(location, G_FILE_TEST_IS_DIR) ? g_strdup("")
								 : file_read_text(location, error);

	g_autofree char *address = index_address(index, location);
	if (!get_page(index, address, &page, error))
		return NULL;
	if (page.status == 200)
		return page.text;
	g_free(page.text);
	refuse(location, page.status, error);
	return NULL;
}

static gboolean load_link_pages(Index *index, GError **error)
{
	const GPtrArray *links = index->settings->find_links;
	g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);

	if (index->link_pages)
		return TRUE;
	for (guint i = 0; i < links->len; i++) {
		char *page = read_link_page(index, links->pdata[i], error);

		if (!page)
			return FALSE;
		g_ptr_array_add(pages, page);
	}
	index->link_pages = g_steal_pointer(&pages);
	return TRUE;
}

static void add_links(Index *index, Listing *listing)
{
	for (guint i = 0; i < index->link_pages->len; i++) {
		g_autoptr(GDir) folder = g_dir_open(index->settings->find_links->pdata[i], 0, NULL);
		const char *filename;

		while (folder && (filename = g_dir_read_name(folder)))
			listing_add_filename(listing, filename, &index->platform);
		listing_add_page(listing, index->link_pages->pdata[i], &index->platform);
	}
}

const Listing *index_known_listing(Index *index, const char *name)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&index->mutex);

	return g_hash_table_lookup(index->listings, name);
}

gboolean index_dates_all_files(Index *index, const char *name)
{
	const Listing *listing = index_known_listing(index, name);

	return index->settings->indexes->len == 1 && listing && listing->releases->len > 0 &&
	       !listing->undated;
}

/* Under the lock `fetching`. */
static gboolean fill_listings(Index *index, const GPtrArray *listings, GError **error)
{
	if (!load_link_pages(index, error) || !ask_indexes(index, listings, error))
		return FALSE;
	for (guint i = 0; i < listings->len; i++) {
		add_links(index, listings->pdata[i]);
		upload_times_read_versions(listings->pdata[i]);
	}
	return TRUE;
}

static gboolean check_for_losses(Index *index, const GPtrArray *listings, const char *refusal,
				 GError **error)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&index->mutex);
	g_autofree char *lost = NULL;

	for (guint i = 0; i < listings->len && !lost; i++) {
		const Listing *listing = listings->pdata[i];
		const Listing *earlier = g_hash_table_lookup(index->listings, listing->name);

		lost = losses_find(index->sightings, earlier, listing, refusal);
		/* The earlier listing may itself be from an outage. */
		if (!lost && earlier)
			lost = losses_find(index->sightings, NULL, earlier, refusal);
	}
	if (!lost)
		return TRUE;

	g_autofree char *indexes = settings_describe(index->settings);
	return error_infrastructure(
		error,
		"%s was on %s, and is missing now; check that the index is up and your "
		"credentials, "
		"then try again%s",
		lost, indexes,
		strchr(lost, ' ') ? ". If the release was deleted, the next try skips it"
				  : ". If the package was deleted, start again without it");
}

gboolean index_prefetch(Index *index, const GPtrArray *names, GError **error)
{
	g_autoptr(GMutexLocker) fetching = g_mutex_locker_new(&index->fetching);
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) listings =
		g_ptr_array_new_with_free_func((GDestroyNotify)listing_free);

	for (guint i = 0; i < names->len; i++) {
		char *name = names->pdata[i];

		if (!index_known_listing(index, name) && g_hash_table_add(seen, name))
			g_ptr_array_add(listings, listing_new(name));
	}
	if (listings->len == 0)
		return TRUE;
	if (listings->len > 1)
		context_report(index->context, PROGRESS_ACTIVITY, "looking up %u packages",
			       listings->len);
	if (!fill_listings(index, listings, error) || !check_for_losses(index, listings, "", error))
		return FALSE;

	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&index->mutex);
	while (listings->len > 0) {
		Listing *listing = g_ptr_array_steal_index_fast(listings, 0);

		if (listing->releases->len > 0)
			sightings_add(index->sightings, listing->name, NULL);
		g_hash_table_insert(index->listings, listing->name, listing);
	}
	return TRUE;
}

const Listing *index_listing(Index *index, const char *name, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	g_ptr_array_add(names, (char *)name);
	if (!index_known_listing(index, name) && !index_prefetch(index, names, error))
		return NULL;
	return index_known_listing(index, name);
}

gboolean index_look_up(Index *index, const GPtrArray *packages, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	for (guint i = 0; i < packages->len; i++) {
		const Package *package = packages->pdata[i];

		if (package->kind == KIND_PYPI && !package->source)
			g_ptr_array_add(names, package->name);
	}
	return index_prefetch(index, names, error);
}

const ListedRelease *index_release(Index *index, const Package *pin)
{
	const Listing *listing = index_known_listing(index, pin->name);

	return listing && !pin->source ? listing_find(listing, pin->version) : NULL;
}

gboolean index_newest_upload(Index *index, const Manifest *manifest, gint64 *when, GError **error)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);

	*when = 0;
	if (!index_look_up(index, pins, error))
		return FALSE;
	for (guint i = 0; i < pins->len; i++) {
		const ListedRelease *release = index_release(index, pins->pdata[i]);

		if (release)
			*when = MAX(*when, release->uploaded);
	}
	return TRUE;
}

void index_note_seen(Index *index, const Manifest *manifest, gboolean just_now)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&index->mutex);

	for (guint i = 0; i < pins->len; i++) {
		const Package *pin = pins->pdata[i];

		if (!pin->source)
			sightings_add(index->sightings, pin->name, just_now ? pin->version : NULL);
	}
}

/*
 * The packages to ask about again: those that the refusal names. If it names none that was seen,
 * any one shows whether the index answers at all.
 */
static GPtrArray *choose_witnesses(Index *index, const char *refusal)
{
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&index->mutex);
	g_autoptr(GList) names = g_hash_table_get_keys(index->sightings);
	GPtrArray *listings = g_ptr_array_new_with_free_func((GDestroyNotify)listing_free);

	for (const GList *name = names; name; name = name->next) {
		if (refusal_names(refusal, name->data) || (!name->next && listings->len == 0))
			g_ptr_array_add(listings, listing_new(name->data));
	}
	return listings;
}

gboolean index_confirm(Index *index, const char *refusal, GError **error)
{
	g_autoptr(GMutexLocker) fetching = g_mutex_locker_new(&index->fetching);
	g_autoptr(GPtrArray) listings = choose_witnesses(index, refusal);

	g_clear_pointer(&index->link_pages, g_ptr_array_unref);
	return listings->len == 0 || (fill_listings(index, listings, error) &&
				      check_for_losses(index, listings, refusal, error));
}
