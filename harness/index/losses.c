#include "index/losses.h"

#include "base/text_order.h"

Sightings *sightings_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
				     (GDestroyNotify)g_ptr_array_unref);
}

void sightings_add(Sightings *sightings, const char *name, const char *version)
{
	GPtrArray *versions = g_hash_table_lookup(sightings, name);

	if (!versions) {
		versions = g_ptr_array_new_with_free_func(g_free);
		g_hash_table_insert(sightings, g_strdup(name), versions);
	}
	if (version)
		texts_add_once(versions, version);
}

gboolean refusal_names(const char *refusal, const char *word)
{
	g_autofree char *literal = g_regex_escape_string(word, -1);
	g_autofree char *pattern = g_strconcat("(?<![\\w.-])", literal, "(?![.+-]?\\w)", NULL);

	return g_regex_match_simple(pattern, refusal, G_REGEX_RAW, 0);
}

static gboolean has_files_of(const Listing *listing, const ListedRelease *earlier)
{
	const ListedRelease *now = listing_find(listing, earlier->version);

	return now && !(earlier->wheel_minors & ~now->wheel_minors) &&
	       !(earlier->source_minors & ~now->source_minors);
}

char *losses_find(Sightings *sightings, const Listing *earlier, const Listing *listing,
		  const char *refusal)
{
	const GPtrArray *versions = g_hash_table_lookup(sightings, listing->name);

	if (versions && listing->releases->len == 0)
		return g_strdup(listing->name);
	for (guint i = 0; earlier && i < earlier->releases->len; i++) {
		const ListedRelease *release = earlier->releases->pdata[i];

		if (!has_files_of(listing, release))
			return g_strjoin(" ", listing->name, release->version, NULL);
	}
	for (guint i = 0; versions && i < versions->len; i++) {
		const char *version = versions->pdata[i];

		if (!listing_find(listing, version) && refusal_names(refusal, version))
			return g_strjoin(" ", listing->name, version, NULL);
	}
	return NULL;
}
