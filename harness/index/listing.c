#include "index/listing.h"

#include "base/json.h"
#include "model/version.h"

/* Indexes do not tell when a release was yanked. Most are within days. */
#define YANK_DELAY (7 * G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND)

typedef struct {
	const char *filename;
	const char *requires_python; /* or NULL */
	const char *upload_time;     /* or NULL */
	gboolean yanked;
} ListedFile;

typedef struct {
	Listing *listing;
	const Platform *platform;
	/* Thousands of files in a row share their specifier, which is slow to weigh. */
	char *specifier;
	Minors allowed;
} Reader;

static void listed_release_free(void *data)
{
	ListedRelease *release = data;

	g_free(release->version);
	g_free(release);
}

Listing *listing_new(const char *name)
{
	Listing *listing = g_new0(Listing, 1);

	listing->name = g_strdup(name);
	listing->releases = g_ptr_array_new_with_free_func(listed_release_free);
	return listing;
}

void listing_free(Listing *listing)
{
	if (!listing)
		return;
	g_free(listing->name);
	g_ptr_array_unref(listing->releases);
	g_free(listing);
}

/* Gives the position where the release is, or where it would go. */
static ListedRelease *locate(const Listing *listing, const char *version, guint *at)
{
	guint low = 0;
	guint high = listing->releases->len;

	while (low < high) {
		*at = low + (high - low) / 2;

		ListedRelease *release = listing->releases->pdata[*at];
		int order = version_compare(release->version, version);

		if (order == 0)
			return release;
		if (order < 0)
			low = *at + 1;
		else
			high = *at;
	}
	*at = low;
	return NULL;
}

const ListedRelease *listing_find(const Listing *listing, const char *version)
{
	guint at;

	return locate(listing, version, &at);
}

static ListedRelease *find_or_add(Listing *listing, const char *version)
{
	guint at;
	ListedRelease *release = locate(listing, version, &at);

	if (release)
		return release;
	release = g_new0(ListedRelease, 1);
	release->version = g_strdup(version);
	release->yanked = TRUE;
	g_ptr_array_insert(listing->releases, (int)at, release);
	return release;
}

static gboolean note_upload(ListedRelease *release, const char *text)
{
	g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
	g_autoptr(GDateTime) time = text ? g_date_time_new_from_iso8601(text, utc) : NULL;

	if (!time)
		return FALSE;
	if (!release->uploaded || g_date_time_to_unix(time) < release->uploaded)
		release->uploaded = g_date_time_to_unix(time);
	return TRUE;
}

static Minors reader_allowed(Reader *reader, const char *specifier)
{
	if (!specifier)
		return MINORS_ALL;
	if (g_strcmp0(specifier, reader->specifier) != 0) {
		g_free(reader->specifier);
		reader->specifier = g_strdup(specifier);
		reader->allowed = minors_allowed_by(specifier);
	}
	return reader->allowed;
}

static void reader_add(Reader *reader, const ListedFile *file)
{
	g_autoptr(Distribution) distribution =
		distribution_parse(file->filename, reader->listing->name, reader->platform);

	if (!distribution)
		return;

	ListedRelease *release = find_or_add(reader->listing, distribution->version);
	Minors minors = distribution->minors & reader_allowed(reader, file->requires_python);

	release->yanked &= file->yanked;
	release->has_wheel |= distribution->is_wheel;
	if (distribution->is_wheel)
		release->wheel_minors |= minors;
	else
		release->source_minors |= minors;
	if (!note_upload(release, file->upload_time))
		reader->listing->undated = TRUE;
}

static gboolean read_json(Reader *reader, const char *page)
{
	g_autoptr(json_t) root = json_loads(page, 0, NULL);
	const json_t *files = json_object_get(root, "files");

	for (size_t i = 0; i < json_array_size(files); i++) {
		const json_t *entry = json_array_get(files, i);
		const json_t *yanked = json_object_get(entry, "yanked");
		const ListedFile file = {
			.filename = json_get_text(entry, "filename"),
			.requires_python = json_get_text(entry, "requires-python"),
			.upload_time = json_get_text(entry, "upload-time"),
			.yanked = json_is_true(yanked) || json_is_string(yanked),
		};

		if (file.filename)
			reader_add(reader, &file);
	}
	return json_is_array(files);
}

static char *html_unescape(const char *text)
{
	static const char *const entities[][2] = {
		{ "&lt;", "<" },  { "&gt;", ">" },  { "&#60;", "<" },  { "&#61;", "=" },
		{ "&#62;", ">" }, { "&#43;", "+" }, { "&#x2B;", "+" }, { "&amp;", "&" },
	};
	GString *plain = g_string_new(text);

	for (size_t i = 0; strchr(plain->str, '&') && i < G_N_ELEMENTS(entities); i++)
		g_string_replace(plain, entities[i][0], entities[i][1], 0);
	return g_string_free(plain, FALSE);
}

/* Reads the attributes of a tag, from just after its name, and gives where the tag ends. */
static const char *read_attributes(const char *at, GHashTable *attributes)
{
	static const char space[] = " \t\r\n";

	while (at += strspn(at, " \t\r\n/"), *at && *at != '>') {
		size_t length = MAX(strcspn(at, " \t\r\n=>"), 1);
		char *name = g_ascii_strdown(at, (gssize)length);
		g_autofree char *value = NULL;

		at += length + strspn(at + length, space);
		if (*at == '=') {
			at += 1 + strspn(at + 1, space);

			const char quote[] = { *at == '"' || *at == '\'' ? *at : '\0', '\0' };
			at += *quote != '\0';
			length = strcspn(at, *quote ? quote : " \t\r\n>");
			value = g_strndup(at, length);
			at += length + (*quote && at[length]);
		}
		g_hash_table_insert(attributes, name, html_unescape(value));
	}
	return at;
}

static void read_link(Reader *reader, GHashTable *attributes)
{
	const char *link = g_hash_table_lookup(attributes, "href");

	if (!link)
		return;

	g_autofree char *path = g_strndup(link, strcspn(link, "#?"));
	g_autofree char *escaped = g_path_get_basename(path);
	g_autofree char *filename = g_uri_unescape_string(escaped, NULL);
	const ListedFile file = {
		.filename = filename ? filename : escaped,
		.requires_python = g_hash_table_lookup(attributes, "data-requires-python"),
		.upload_time = g_hash_table_lookup(attributes, "data-upload-time"),
		.yanked = g_hash_table_contains(attributes, "data-yanked"),
	};

	reader_add(reader, &file);
}

static void read_html(Reader *reader, const char *page)
{
	g_autoptr(GHashTable) attributes =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

	for (const char *at = strchr(page, '<'); at; at = strchr(at, '<')) {
		if (strncmp(at, "<!--", 4) == 0) {
			const char *end = strstr(at, "-->");

			at = end ? end : at + strlen(at);
		} else if (g_ascii_tolower(at[1]) == 'a' && g_ascii_isspace(at[2])) {
			g_hash_table_remove_all(attributes);
			at = read_attributes(at + 2, attributes);
			read_link(reader, attributes);
		} else {
			at++;
		}
	}
}

gboolean listing_add_page(Listing *listing, const char *page, const Platform *platform)
{
	Reader reader = { .listing = listing, .platform = platform };
	gboolean understood = TRUE;

	if (page[strspn(page, " \t\r\n")] == '{')
		understood = read_json(&reader, page);
	else
		read_html(&reader, page);
	g_free(reader.specifier);
	return understood;
}

void listing_add_filename(Listing *listing, const char *filename, const Platform *platform)
{
	Reader reader = { .listing = listing, .platform = platform };

	reader_add(&reader, &(ListedFile){ .filename = filename });
}

void listing_add_times(Listing *listing, const char *answer)
{
	g_autoptr(json_t) root = json_loads(answer, 0, NULL);
	const char *version;
	json_t *files;

	json_object_foreach (json_object_get(root, "releases"), version, files) {
		guint at;
		ListedRelease *release = locate(listing, version, &at);

		for (size_t i = 0; release && i < json_array_size(files); i++) {
			const json_t *file = json_array_get(files, i);

			if (!note_upload(release, json_get_text(file, "upload_time_iso_8601")))
				note_upload(release, json_get_text(file, "upload_time"));
		}
	}
}

gboolean listed_release_fits(const ListedRelease *release, const char *python)
{
	return minors_contain(release->has_wheel ? release->wheel_minors : release->source_minors,
			      python);
}

const ListedRelease *listing_nearest_fit(const Listing *listing, const char *version,
					 const char *python)
{
	const ListedRelease *earlier = NULL;

	for (guint i = 0; i < listing->releases->len; i++) {
		const ListedRelease *release = listing->releases->pdata[i];

		if (!minors_contain(release->wheel_minors, python) || release->yanked ||
		    version_is_prerelease(release->version))
			continue;
		if (version_compare(release->version, version) >= 0)
			return release;
		earlier = release;
	}
	return earlier;
}

char *listing_requirement_until(const Listing *listing, gint64 when)
{
	GString *requirement = g_string_new(listing->name);
	gboolean capped = FALSE;

	for (guint i = listing->releases->len; i-- > 0;) {
		const ListedRelease *release = listing->releases->pdata[i];

		if (!capped && release->uploaded <= when) {
			g_autofree char *highest = version_public(release->version);

			g_string_append_printf(requirement, "<=%s", highest);
			capped = TRUE;
		} else if (capped && release->uploaded > when) {
			g_string_append_printf(requirement, ",!=%s", release->version);
		}
	}
	if (!capped)
		g_string_append(requirement, "<0");
	return g_string_free(requirement, FALSE);
}

gboolean listed_release_stood(const ListedRelease *release, gint64 when)
{
	return release->yanked && release->uploaded <= when &&
	       release->uploaded > when - YANK_DELAY && !version_is_prerelease(release->version);
}

const ListedRelease *listing_newest_at(const Listing *listing, gint64 when, const char *python)
{
	const ListedRelease *newest = NULL;

	for (guint i = 0; i < listing->releases->len; i++) {
		const ListedRelease *release = listing->releases->pdata[i];

		if (!listed_release_fits(release, python) ||
		    version_is_prerelease(release->version) ||
		    (release->yanked && !listed_release_stood(release, when)))
			continue;
		if (!newest || release->uploaded <= when)
			newest = release;
	}
	return newest;
}
