/* The releases of one package, gathered from the pages that indexes serve. No I/O. */
#pragma once

#include "index/wheel.h"

typedef struct {
	char *version;
	gint64 uploaded; /* Unix time of its first file; 0 if nothing tells */
	gboolean yanked; /* all of its files are */
	gboolean has_wheel;
	Minors wheel_minors;
	Minors source_minors;
} ListedRelease;

typedef struct {
	char *name;
	GPtrArray *releases; /* ListedRelease, in version order */
	gboolean undated;    /* the listing itself gave some file no upload time */
} Listing;

Listing *listing_new(const char *name);
void listing_free(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

/* A page of the simple API in either form, or of links. FALSE if it is broken JSON. */
gboolean listing_add_page(Listing *listing, const char *page, const Platform *platform);
void listing_add_filename(Listing *listing, const char *filename, const Platform *platform);

/* Takes the upload times that are missing from an answer of the index's JSON API. */
void listing_add_times(Listing *listing, const char *answer);

/* NULL if it has no such release. */
const ListedRelease *listing_find(const Listing *listing, const char *version);

/* The release nearest to `version` that fits, a later one if there is any; or NULL. */
const ListedRelease *listing_nearest_fit(const Listing *listing, const char *version,
					 const char *python);

/* Whether it has been yanked, but was so fresh at that Unix time that it probably still stood. */
gboolean listed_release_stood(const ListedRelease *release, gint64 when);

/* The newest final release for that Python at a Unix time, or else its first one; or NULL. */
const ListedRelease *listing_newest_at(const Listing *listing, gint64 when, const char *python);

/* A requirement that rules out what was uploaded after `when`. The caller owns it. */
char *listing_requirement_until(const Listing *listing, gint64 when);

/* It has a wheel for that Python, or no wheel at all and may be built. */
gboolean listed_release_fits(const ListedRelease *release, const char *python);
