#include "base/tar_stream.h"

#include "base/deferred/archive.h"
#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK_SIZE (64 << 10)
#define HEADER_SIZE 512

struct TarStream {
	const Context *context;
	struct archive *archive;
	gboolean opened;
	gboolean failed;
	int fd;           /* where the bytes come from, */
	TarStream *outer; /* unless they come from here */
	char input[BLOCK_SIZE];

	TarEntry entry;
	char *path;
	char block[BLOCK_SIZE]; /* of the current entry */
	gboolean peeked;
	la_ssize_t peeked_size;
};

static const struct {
	size_t offset;
	const char *bytes;
} signatures[] = {
	{ 257, "ustar" },  { 0, "\x1f\x8b" }, { 0, "\x28\xb5\x2f\xfd" },
	{ 0, "\3757zXZ" }, { 4, "1AY&SY" },
};

/* Copies what waits in a pipe, and leaves it there. */
static ssize_t peek_pipe(int fd, char *start, size_t size)
{
	int copy[2];

	if (pipe2(copy, O_CLOEXEC) != 0)
		return -1;

	ssize_t got = tee(fd, copy[1], size, 0) > 0 ? read(copy[0], start, size) : -1;

	close(copy[0]);
	close(copy[1]);
	return got;
}

gboolean tar_stream_recognises(const char *path)
{
	struct stat status;
	char start[HEADER_SIZE] = "";

	if (stat(path, &status) != 0)
		return FALSE;

	/* To open and close a named pipe would end its writer. */
	gboolean is_pipe = S_ISFIFO(status.st_mode) &&
			   (g_str_has_prefix(path, "/dev/") || g_str_has_prefix(path, "/proc/"));
	int fd = is_pipe || S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;

	if (fd < 0)
		return FALSE;

	ssize_t got =
		is_pipe ? peek_pipe(fd, start, sizeof(start)) : read(fd, start, sizeof(start));

	close(fd);
	for (size_t i = 0; got > 0 && i < G_N_ELEMENTS(signatures); i++) {
		const char *bytes = signatures[i].bytes;

		if (memcmp(start + signatures[i].offset, bytes, strlen(bytes)) == 0)
			return TRUE;
	}
	return FALSE;
}

/* Fills `block` with more of the current entry. */
static la_ssize_t read_block(TarStream *stream)
{
	if (!stream->peeked)
		return archive_read_data(stream->archive, stream->block, sizeof(stream->block));
	stream->peeked = FALSE;
	return stream->peeked_size;
}

static la_ssize_t supply(struct archive *archive, void *data, const void **bytes)
{
	TarStream *stream = data;
	la_ssize_t size;

	if (!context_check(stream->context, NULL))
		return ARCHIVE_FATAL;
	if (stream->outer) {
		*bytes = stream->outer->block;
		size = read_block(stream->outer);
		stream->outer->failed |= size < 0;
		if (size < 0)
			archive_copy_error(archive, stream->outer->archive);
	} else {
		*bytes = stream->input;
		size = TEMP_FAILURE_RETRY(read(stream->fd, stream->input, sizeof(stream->input)));
		if (size < 0)
			archive_set_error(archive, errno, "%s", g_strerror(errno));
	}
	return size < 0 ? ARCHIVE_FATAL : size;
}

static TarStream *open_stream(const Context *context, int fd)
{
	TarStream *stream = g_new0(TarStream, 1);

	stream->context = context;
	stream->fd = fd;
	stream->archive = archive_read_new();
	/* Not all filters, since some of them start other programs. */
	archive_read_support_filter_gzip(stream->archive);
	archive_read_support_filter_zstd(stream->archive);
	archive_read_support_filter_xz(stream->archive);
	archive_read_support_filter_bzip2(stream->archive);
	archive_read_support_format_tar(stream->archive);
	archive_read_support_format_empty(stream->archive);
	return stream;
}

TarStream *tar_stream_new(const Context *context, int fd, GError **error)
{
	return deferred_load(LIBRARY_ARCHIVE, error) ? open_stream(context, fd) : NULL;
}

TarStream *tar_stream_new_nested(TarStream *outer)
{
	TarStream *stream = open_stream(outer->context, -1);

	stream->outer = outer;
	return stream;
}

void tar_stream_free(TarStream *stream)
{
	if (!stream)
		return;
	archive_read_free(stream->archive);
	g_free(stream->path);
	g_free(stream);
}

static void *fail(TarStream *stream, GError **error)
{
	const char *reason = archive_error_string(stream->archive);

	if (context_check(stream->context, error))
		error_refuse(error, "it is not a whole tar archive (%s); save or copy it again",
			     reason ? reason : "it is cut short");
	return NULL;
}

static const TarEntry *describe(TarStream *stream, struct archive_entry *header, GError **error)
{
	const char *path = archive_entry_pathname(header);
	const char *original = archive_entry_hardlink(header);
	const char *target = original ? original : archive_entry_symlink(header);
	TarEntry *entry = &stream->entry;

	path = path ? path : "";
	if (strlen(path) >= PATH_MAX || (target && strlen(target) >= PATH_MAX)) {
		error_refuse(error, "%.60s... has a path of %d bytes or more, which is the limit",
			     path, PATH_MAX);
		return NULL;
	}
	g_free(stream->path);
	stream->path = g_canonicalize_filename(path + strspn(path, "/"), "/");
	entry->path = stream->path + strspn(stream->path, "/");
	entry->target = target;
	entry->size = MAX(archive_entry_size(header), 0);
	if (target)
		entry->type = original ? TAR_HARDLINK : TAR_SYMLINK;
	else
		entry->type = archive_entry_filetype(header) == AE_IFDIR ? TAR_FOLDER : TAR_FILE;
	return entry;
}

const TarEntry *tar_stream_next(TarStream *stream, GError **error)
{
	struct archive_entry *header;

	if (!stream->opened && archive_read_open(stream->archive, stream, NULL, supply, NULL) != 0)
		return fail(stream, error);
	stream->opened = TRUE;
	stream->peeked = FALSE;

	int status = archive_read_next_header(stream->archive, &header);

	if (status == ARCHIVE_EOF)
		return NULL;
	/* A warning is of a name that the locale cannot spell, or of an attribute. */
	if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
		return fail(stream, error);
	return describe(stream, header, error);
}

gboolean tar_stream_has_failed(const TarStream *stream)
{
	return stream->failed;
}

char tar_stream_peek(TarStream *stream)
{
	stream->peeked_size = read_block(stream);
	stream->peeked = TRUE;
	for (la_ssize_t i = 0; i < stream->peeked_size; i++) {
		if (!g_ascii_isspace(stream->block[i]))
			return stream->block[i];
	}
	return '\0';
}

char *tar_stream_read(TarStream *stream, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	la_ssize_t size;

	while ((size = read_block(stream)) > 0 && (gint64)text->len + size <= stream->entry.size)
		g_string_append_len(text, stream->block, size);
	return size == 0 ? g_string_free(g_steal_pointer(&text), FALSE) : fail(stream, error);
}
