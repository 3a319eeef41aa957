#include "formats/archives/wheel_metadata.h"

#include "base/deferred/archive.h"
#include "base/error.h"

enum {
	BLOCK_BYTES = 16384
};

static gboolean find_entry(struct archive *wheel)
{
	struct archive_entry *entry;

	for (;;) {
		int status = archive_read_next_header(wheel, &entry);

		/* A name that is not in the locale's encoding is only a warning. */
		if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
			return FALSE;

		const char *name = archive_entry_pathname(entry);
		if (name &&
		    g_regex_match_simple("^[^/]+\\.dist-info/METADATA$", name, G_REGEX_RAW, 0))
			return TRUE;
	}
}

static char *read_entry(struct archive *wheel)
{
	g_autoptr(GString) text = g_string_new(NULL);
	char block[BLOCK_BYTES];
	la_ssize_t size;

	while ((size = archive_read_data(wheel, block, sizeof(block))) > 0)
		g_string_append_len(text, block, size);
	return size == 0 ? g_utf8_make_valid(text->str, (gssize)text->len) : NULL;
}

char *wheel_read_metadata(const char *path, GError **error)
{
	if (!deferred_load(LIBRARY_ARCHIVE, error))
		return NULL;

	struct archive *wheel = archive_read_new();
	char *text = NULL;

	archive_read_support_format_zip(wheel);
	if (archive_read_open_filename(wheel, path, BLOCK_BYTES) == ARCHIVE_OK && find_entry(wheel))
		text = read_entry(wheel);
	archive_read_free(wheel);
	if (!text)
		error_infrastructure(
			error, "cannot read the metadata of %s; remove it, and try again", path);
	return text;
}
