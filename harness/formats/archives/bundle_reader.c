#include "formats/archives/bundle_archive.h"

#include "base/deferred/archive.h"
#include "base/error.h"
#include "base/file.h"
#include "formats/archives/bundle_contents.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define TAR_MAGIC "ustar"

enum {
	BLOCK_BYTES = 1 << 16,
	TAR_MAGIC_OFFSET = 257,
};

struct BundleReader {
	struct archive *archive;
	GTree *unread; /* the BundleMember that are still to come */
	char *digest;
};

gboolean bundle_is_archive(const char *path)
{
	char start[TAR_MAGIC_OFFSET + sizeof(TAR_MAGIC)] = "";
	int fd = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;

	if (fd < 0)
		return FALSE;

	ssize_t size = read(fd, start, sizeof(start) - 1);
	close(fd);
	return size > 0 && (g_str_has_prefix(start, "\x1f\x8b") ||
			    (strlen(start) < TAR_MAGIC_OFFSET &&
			     g_str_equal(start + TAR_MAGIC_OFFSET, TAR_MAGIC)));
}

void bundle_reader_free(BundleReader *reader)
{
	if (!reader)
		return;
	archive_read_free(reader->archive);
	g_clear_pointer(&reader->unread, g_tree_unref);
	g_free(reader->digest);
	g_free(reader);
}

const char *bundle_reader_digest(const BundleReader *reader)
{
	return reader->digest;
}

static gboolean refuse_damage(const BundleReader *reader, GError **error)
{
	const char *problem = archive_error_string(reader->archive);

	return error_refuse(error, "it is damaged or cut short (%s); get another copy",
			    problem ? problem : "unreadable data");
}

static gboolean refuse_member(const char *name, const char *problem, GError **error)
{
	g_autofree char *start = g_strndup(name, 200);
	g_autofree char *shown = g_strescape(start, NULL);

	return error_refuse(error,
			    "'%s' %s, so the bundle was damaged or altered; get another copy",
			    shown, problem);
}

static gboolean is_plain_file(struct archive_entry *entry)
{
	return archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry) &&
	       !archive_entry_symlink(entry);
}

static gboolean read_contents(BundleReader *reader, GError **error)
{
	struct archive_entry *entry;

	if (archive_read_next_header(reader->archive, &entry) != ARCHIVE_OK ||
	    g_strcmp0(archive_entry_pathname(entry), BUNDLE_ROOT BUNDLE_CONTENTS) != 0)
		return error_refuse(error,
				    "this archive is not as `lastgood bundle` writes them: it does "
				    "not start with " BUNDLE_ROOT BUNDLE_CONTENTS);

	gint64 size = archive_entry_size(entry);
	if (size < 0 || size > BUNDLE_CONTENTS_MIB << 20)
		return error_refuse(error, "its " BUNDLE_CONTENTS " is over the limit of %d MiB",
				    BUNDLE_CONTENTS_MIB);

	g_autofree char *text = g_malloc((size_t)size + 1);
	if (archive_read_data(reader->archive, text, (size_t)size) != size)
		return refuse_damage(reader, error);
	reader->digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, size);
	reader->unread = bundle_contents_from_text(text, (size_t)size, error);
	return reader->unread != NULL;
}

BundleReader *bundle_reader_open(const char *path, GError **error)
{
	if (!deferred_load(LIBRARY_ARCHIVE, error))
		return NULL;

	g_autoptr(BundleReader) reader = g_new0(BundleReader, 1);

	reader->archive = archive_read_new();
	archive_read_support_filter_gzip(reader->archive);
	archive_read_support_format_tar(reader->archive);
	if (archive_read_open_filename(reader->archive, path, BLOCK_BYTES) != ARCHIVE_OK) {
		refuse_damage(reader, error);
		return NULL;
	}
	return read_contents(reader, error) ? g_steal_pointer(&reader) : NULL;
}

static gboolean fail_to_unpack(const char *path, GError **error)
{
	return error_infrastructure(error, "cannot unpack %s: %s", path, g_strerror(errno));
}

/* Nothing but folders and new files is ever made, so no path can lead through a link. */
static int create(const char *folder, const BundleMember *member, mode_t mode, GError **error)
{
	g_autofree char *path = g_build_filename(folder, member->path, NULL);
	g_autofree char *parent = g_path_get_dirname(path);

	if (!file_make_folder(parent, error))
		return -1;

	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & S_IXUSR ? 0777 : 0666);
	if (fd < 0)
		fail_to_unpack(member->path, error);
	return fd;
}

/* An `fd` of -1 keeps nothing. */
static gboolean copy_data(BundleReader *reader, const Context *context, const BundleMember *member,
			  int fd, GError **error)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	g_autofree char *block = g_malloc(BLOCK_BYTES);

	for (gint64 left = member->size; left > 0;) {
		la_ssize_t size =
			archive_read_data(reader->archive, block, (size_t)MIN(left, BLOCK_BYTES));

		if (size <= 0)
			return refuse_damage(reader, error);
		if (fd >= 0 && !file_write_all(fd, block, (size_t)size))
			return fail_to_unpack(member->path, error);
		if (!context_check(context, error))
			return FALSE;
		g_checksum_update(checksum, (const guchar *)block, size);
		left -= size;
	}
	return g_str_equal(g_checksum_get_string(checksum), member->sha256) ||
	       refuse_member(member->path, "does not have its recorded hash", error);
}

static gboolean unpack_entry(BundleReader *reader, const Context *context,
			     struct archive_entry *entry, const char *folder, GError **error)
{
	const char *name = archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "";
	const BundleMember *member =
		g_str_has_prefix(name, BUNDLE_ROOT)
			? g_tree_lookup(reader->unread, name + strlen(BUNDLE_ROOT))
			: NULL;

	if (!is_plain_file(entry))
		return refuse_member(name, "is a link or another special file", error);
	if (!member)
		return refuse_member(name, "is not in the table of contents, or comes twice",
				     error);
	if (archive_entry_size(entry) != member->size)
		return refuse_member(member->path, "does not have its recorded size", error);

	g_auto(Descriptor) fd =
		folder ? create(folder, member, archive_entry_perm(entry), error) : -1;
	gboolean copied = (!folder || fd >= 0) && copy_data(reader, context, member, fd, error);

	g_tree_remove(reader->unread, member->path);
	return copied;
}

static gboolean check_room(const BundleReader *reader, const char *folder, GError **error)
{
	guint64 needed = (guint64)bundle_contents_size(reader->unread);
	struct statvfs disk;

	if (statvfs(folder, &disk) != 0 || (guint64)disk.f_bavail * disk.f_frsize >= needed)
		return TRUE;

	g_autofree char *size = g_format_size(needed);
	return error_infrastructure(
		error,
		"it unpacks to %s, more than %s has room for; set LASTGOOD_CACHE to another disk",
		size, folder);
}

gboolean bundle_reader_unpack(BundleReader *reader, const Context *context, const char *folder,
			      GError **error)
{
	struct archive_entry *entry;
	int status;

	if (folder && !check_room(reader, folder, error))
		return FALSE;
	while ((status = archive_read_next_header(reader->archive, &entry)) != ARCHIVE_EOF) {
		if (status != ARCHIVE_OK)
			return refuse_damage(reader, error);
		if (!unpack_entry(reader, context, entry, folder, error))
			return FALSE;
	}

	GTreeNode *missing = g_tree_node_first(reader->unread);
	return !missing || refuse_member(g_tree_node_key(missing), "is missing", error);
}
