#include "index/upload_times.h"

#include "base/secrets.h"
#include "base/text_find.h"

typedef struct {
	TimesApi *api;
	const char *location;
	GPtrArray *undated; /* Listing */
} Asking;

static void note_failure(const Asking *asking)
{
	g_autofree char *shown = secrets_hide(asking->location);

	if (g_atomic_int_compare_and_exchange(&asking->api->has_failed, FALSE, TRUE))
		context_report(asking->api->context, PROGRESS_WARNING,
			       "the JSON API of %s fails, so some releases have no upload time",
			       shown);
}

/* A refusal or a page of another kind only means that the index has no such API. */
static gboolean take_times(guint position, const HttpResponse *response, void *data,
			   G_GNUC_UNUSED GError **error)
{
	const Asking *asking = data;

	if (response->status == 200)
		listing_add_times(asking->undated->pdata[position], response->body);
	if (response->status == 0 || http_is_busy(response->status))
		note_failure(asking);
	if (response->status == 0)
		g_hash_table_add(asking->api->silent, g_strdup(asking->location));
	return response->status != 0;
}

gboolean upload_times_ask(TimesApi *api, const char *location, const char *address,
			  const GPtrArray *listings, GError **error)
{
	g_autofree char *base = text_replace("/\\+?simple/*$", address, "/pypi");
	g_autoptr(GPtrArray) undated = g_ptr_array_new();
	g_auto(GStrv) urls = g_new0(char *, listings->len + 1);
	Asking asking = { api, location, undated };

	if (g_hash_table_contains(api->silent, location))
		return TRUE;
	for (guint i = 0; i < listings->len; i++) {
		Listing *listing = listings->pdata[i];

		if (!listing->undated)
			continue;
		urls[undated->len] = g_build_path("/", base, listing->name, "json", NULL);
		g_ptr_array_add(undated, listing);
	}
	http_try_all(api->client, (const char *const *)urls, "application/json", take_times,
		     &asking);
	return context_check(api->context, error);
}

/* 0 unless its "dev" or "a" number begins with a day. An hour or a count may follow that. */
static gint64 time_in_version(const char *version)
{
	g_autofree char *day = text_first_group("^[^+]*(?:dev|a)(20\\d{6})", version);
	g_autofree char *stamp = day ? g_strconcat(day, "T000000Z", NULL) : NULL;
	g_autoptr(GDateTime) time = stamp ? g_date_time_new_from_iso8601(stamp, NULL) : NULL;

	return time ? g_date_time_to_unix(time) : 0;
}

void upload_times_read_versions(Listing *listing)
{
	for (guint i = 0; i < listing->releases->len; i++) {
		ListedRelease *release = listing->releases->pdata[i];

		if (!release->uploaded && strstr(release->version, "20"))
			release->uploaded = time_in_version(release->version);
	}
}
