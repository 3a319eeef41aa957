#include "formats/archives/bundle_archive.h"

#include "base/deferred/archive.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text_order.h"
#include "formats/archives/bundle_contents.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum {
	BLOCK_BYTES = 1 << 16,
	/* More than this is wheels, which are compressed already. */
	MOST_BYTES_COMPRESSED = 64 << 20,
	/* 2000-01-01. Zip files, which a case may make of its files, cannot hold 1970. */
	FIXED_TIME = 946684800,
};

/* One of the two is set. */
typedef struct {
	char *text;
	char *source;
} Origin;

struct BundleWriter {
	GHashTable *origins; /* by path */
};

/* Members are read twice: for the table of contents, and then into the archive. */
typedef struct {
	const Context *context;
	struct archive *archive; /* NULL the first time */
	GChecksum *checksum;
	gint64 size;
} Pass;

static void origin_free(void *data)
{
	Origin *origin = data;

	g_free(origin->text);
	g_free(origin->source);
	g_free(origin);
}

BundleWriter *bundle_writer_new(void)
{
	BundleWriter *writer = g_new(BundleWriter, 1);

	writer->origins = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, origin_free);
	return writer;
}

void bundle_writer_free(BundleWriter *writer)
{
	if (!writer)
		return;
	g_hash_table_unref(writer->origins);
	g_free(writer);
}

static void add(BundleWriter *writer, const char *path, Origin origin)
{
	g_hash_table_insert(writer->origins, g_strdup(path), g_memdup2(&origin, sizeof(origin)));
}

void bundle_add_text(BundleWriter *writer, const char *path, const char *text)
{
	add(writer, path, (Origin){ .text = g_strdup(text) });
}

void bundle_add_file(BundleWriter *writer, const char *path, const char *source)
{
	add(writer, path, (Origin){ .source = g_strdup(source) });
}

gboolean bundle_has(const BundleWriter *writer, const char *path)
{
	return g_hash_table_contains(writer->origins, path);
}

GStrv bundle_list(const BundleWriter *writer)
{
	return text_sorted_keys(writer->origins);
}

static gboolean fail_to_write(struct archive *archive, GError **error)
{
	int code = archive_errno(archive);

	return error_infrastructure(error, "cannot write the bundle: %s",
				    code > 0 ? g_strerror(code) : archive_error_string(archive));
}

static gboolean pass_bytes(Pass *pass, const char *bytes, size_t size, GError **error)
{
	g_checksum_update(pass->checksum, (const guchar *)bytes, (gssize)size);
	pass->size += (gint64)size;
	if (pass->archive && archive_write_data(pass->archive, bytes, size) < 0)
		return fail_to_write(pass->archive, error);
	return context_check(pass->context, error);
}

static gboolean pass_file(Pass *pass, const char *source, GError **error)
{
	g_autofree char *block = g_malloc(BLOCK_BYTES);
	g_auto(Descriptor) fd = open(source, O_RDONLY | O_CLOEXEC);
	gboolean going = TRUE;
	ssize_t size = -1;

	while (going && fd >= 0 && (size = read(fd, block, BLOCK_BYTES)) > 0)
		going = pass_bytes(pass, block, (size_t)size, error);
	if (size < 0)
		error_refuse(error, "cannot read %s: %s", source, g_strerror(errno));
	return size == 0;
}

static gboolean pass_member(Pass *pass, const Origin *origin, GError **error)
{
	g_checksum_reset(pass->checksum);
	pass->size = 0;
	return origin->text ? pass_bytes(pass, origin->text, strlen(origin->text), error)
			    : pass_file(pass, origin->source, error);
}

static GTree *measure(const BundleWriter *writer, Pass *pass, GError **error)
{
	g_autoptr(GTree) contents = bundle_contents_new();
	g_auto(GStrv) paths = bundle_list(writer);

	for (char **path = paths; *path; path++) {
		if (!pass_member(pass, g_hash_table_lookup(writer->origins, *path), error))
			return NULL;
		bundle_contents_add(contents, *path, pass->size,
				    g_checksum_get_string(pass->checksum));
	}
	return bundle_contents_check(contents, error) ? g_steal_pointer(&contents) : NULL;
}

static gboolean write_member(Pass *pass, const char *path, gint64 size, const Origin *origin,
			     GError **error)
{
	g_autofree char *name = g_strconcat(BUNDLE_ROOT, path, NULL);
	struct archive_entry *entry = archive_entry_new();
	struct stat status;
	gboolean executable =
		origin->source && stat(origin->source, &status) == 0 && (status.st_mode & S_IXUSR);

	archive_entry_copy_pathname(entry, name);
	archive_entry_set_mode(entry, AE_IFREG | (executable ? 0755 : 0644));
	archive_entry_set_size(entry, size);
	archive_entry_set_mtime(entry, FIXED_TIME, 0);

	int written = archive_write_header(pass->archive, entry);
	archive_entry_free(entry);
	return written == ARCHIVE_OK ? pass_member(pass, origin, error)
				     : fail_to_write(pass->archive, error);
}

static gboolean write_members(const BundleWriter *writer, GTree *contents, Pass *pass,
			      GError **error)
{
	g_autofree char *table = bundle_contents_to_text(contents);
	gint64 size = (gint64)strlen(table);

	if (size > BUNDLE_CONTENTS_MIB << 20)
		return error_refuse(error,
				    "the list of the bundle's files is over %d MiB; include fewer",
				    BUNDLE_CONTENTS_MIB);
	if (!write_member(pass, BUNDLE_CONTENTS, size, &(Origin){ .text = table }, error))
		return FALSE;
	for (GTreeNode *node = g_tree_node_first(contents); node; node = g_tree_node_next(node)) {
		const BundleMember *member = g_tree_node_value(node);
		const Origin *origin = g_hash_table_lookup(writer->origins, member->path);

		if (!write_member(pass, member->path, member->size, origin, error))
			return FALSE;
		if (!g_str_equal(member->sha256, g_checksum_get_string(pass->checksum)))
			return error_refuse(error,
					    "%s changed while it was being bundled; try again",
					    origin->source);
	}
	return archive_write_close(pass->archive) == ARCHIVE_OK ||
	       fail_to_write(pass->archive, error);
}

static gboolean write_archive(const BundleWriter *writer, GTree *contents, Pass *pass, int fd,
			      GError **error)
{
	struct archive *archive = archive_write_new();
	gboolean compress = bundle_contents_size(contents) <= MOST_BYTES_COMPRESSED;

	/* Unlike pax, this format holds a name as it is, whatever the locale. */
	archive_write_set_format_gnutar(archive);
	archive_write_add_filter_gzip(archive);
	archive_write_set_filter_option(archive, "gzip", "timestamp", NULL);
	archive_write_set_filter_option(archive, "gzip", "compression-level", compress ? "6" : "0");
	pass->archive = archive;

	gboolean written = archive_write_open_fd(archive, fd) == ARCHIVE_OK
				   ? write_members(writer, contents, pass, error)
				   : fail_to_write(archive, error);
	if (!written)
		archive_write_fail(archive);
	archive_write_free(archive);
	return written;
}

gboolean bundle_write(const BundleWriter *writer, const Context *context, const char *output,
		      GError **error)
{
	if (!deferred_load(LIBRARY_ARCHIVE, error))
		return FALSE;

	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	Pass pass = { .context = context, .checksum = checksum };
	g_autoptr(GTree) contents = measure(writer, &pass, error);
	g_autoptr(FileDraft) draft = contents ? file_draft_new(output, error) : NULL;

	return draft && write_archive(writer, contents, &pass, draft->fd, error) &&
	       file_draft_finish(draft, error);
}
