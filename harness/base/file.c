#include "base/file.h"

#include "base/error.h"
#include "base/sha256.h"
#include "base/text_decode.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <sys/stat.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FTS, fts_close)

static gboolean fail_with_errno(GError **error, enum lastgood_error code, const char *verb,
				const char *path)
{
	g_set_error(error, LASTGOOD_ERROR, code, "cannot %s %s: %s", verb, path, g_strerror(errno));
	return FALSE;
}

static gboolean read_bytes(const char *path, GString *bytes, GError **error)
{
	g_autoptr(FILE) file = fopen(path, "rbe");
	char block[16384];

	if (!file)
		return fail_with_errno(error, LASTGOOD_ERROR_INPUT, "read", path);
	/* Past the limit, which text_decode() then refuses, the rest does not matter. */
	while (!feof(file) && bytes->len <= (size_t)TEXT_LIMIT_MIB << 20) {
		size_t size = fread(block, 1, sizeof(block), file);

		if (ferror(file))
			return fail_with_errno(error, LASTGOOD_ERROR_INPUT, "read", path);
		g_string_append_len(bytes, block, (gssize)size);
	}
	return TRUE;
}

char *file_read_text(const char *path, GError **error)
{
	g_autoptr(GString) bytes = g_string_new(NULL);

	if (!read_bytes(path, bytes, error))
		return NULL;

	char *text = text_decode(bytes->str, bytes->len, error);
	if (!text)
		g_prefix_error(error, "%s: ", path);
	return text;
}

char *file_beside(const char *where, const char *path)
{
	g_autofree char *folder = g_path_get_dirname(where);
	g_autofree char *joined = g_build_filename(*path == '/' ? "/" : folder, path, NULL);
	g_auto(GStrv) parts = g_strsplit(joined, "/", -1);
	g_autoptr(GPtrArray) kept = g_ptr_array_new();

	for (char **part = parts; *part; part++) {
		const char *last = kept->len > 0 ? kept->pdata[kept->len - 1] : "";

		if (g_str_equal(*part, "..") && *last && !g_str_equal(last, ".."))
			g_ptr_array_remove_index(kept, kept->len - 1);
		else if (!g_str_equal(*part, ".") && (**part || part == parts))
			g_ptr_array_add(kept, *part);
	}
	g_ptr_array_add(kept, NULL);
	return g_strjoinv("/", (char **)kept->pdata);
}

static gboolean write_in_place(const char *path, const char *data, size_t size, GError **error)
{
	g_autoptr(FILE) file = fopen(path, "we");

	if (!file || fwrite(data, 1, size, file) != size || fflush(file) != 0)
		return fail_with_errno(error, LASTGOOD_ERROR_INFRASTRUCTURE, "write", path);
	return TRUE;
}

gboolean file_write(const char *path, const char *data, gssize size, GError **error)
{
	struct stat status;
	gboolean exists = stat(path, &status) == 0;

	/* A pipe or a device, such as /dev/null, must not be replaced by a file. */
	if (exists && !S_ISREG(status.st_mode))
		return write_in_place(path, data, size < 0 ? strlen(data) : (size_t)size, error);

	g_autofree char *link_target = realpath(path, NULL);
	g_autofree char *folder = g_path_get_dirname(path);
	g_autoptr(GError) cause = NULL;
	int mode = exists ? (int)(status.st_mode & 0777) : 0666;

	if (!file_make_folder(folder, error))
		return FALSE;
	if (g_file_set_contents_full(link_target ? link_target : path, data, size,
				     G_FILE_SET_CONTENTS_CONSISTENT |
					     G_FILE_SET_CONTENTS_ONLY_EXISTING,
				     mode, &cause))
		return TRUE;
	return error_infrastructure(error, "cannot write %s: %s", path, cause->message);
}

gboolean file_copy(const char *from, const char *to, GError **error)
{
	g_autoptr(GError) cause = NULL;
	g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, &cause);

	if (!file)
		return error_infrastructure(error, "cannot copy %s: %s", from, cause->message);

	/* An empty file is mapped as NULL. */
	gssize size = (gssize)g_mapped_file_get_length(file);
	return file_write(to, size > 0 ? g_mapped_file_get_contents(file) : "", size, error);
}

gboolean file_make_folder(const char *path, GError **error)
{
	if (g_mkdir_with_parents(path, 0777) == 0)
		return TRUE;
	return fail_with_errno(error, LASTGOOD_ERROR_INFRASTRUCTURE, "make the folder", path);
}

gboolean file_remove_tree(const char *path, GError **error)
{
	if (remove(path) == 0 || errno == ENOENT)
		return TRUE;

	char *roots[] = { (char *)path, NULL };
	g_autoptr(FTS) walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);

	if (!walk)
		return fail_with_errno(error, LASTGOOD_ERROR_INFRASTRUCTURE, "remove", path);
	for (FTSENT *entry = fts_read(walk); entry; entry = fts_read(walk)) {
		if (entry->fts_info == FTS_D) {
			/* A read-only folder could not be emptied. */
			if ((entry->fts_statp->st_mode & S_IRWXU) != S_IRWXU)
				chmod(entry->fts_path, S_IRWXU);
		} else if (remove(entry->fts_path) != 0 && errno != ENOENT) {
			return fail_with_errno(error, LASTGOOD_ERROR_INFRASTRUCTURE, "remove",
					       entry->fts_path);
		}
	}
	return TRUE;
}

gboolean file_write_all(int fd, const char *bytes, size_t size)
{
	while (size > 0) {
		ssize_t written = write(fd, bytes, size);

		if (written < 0)
			return FALSE;
		bytes += written;
		size -= (size_t)written;
	}
	return TRUE;
}

FileDraft *file_draft_new(const char *path, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *temporary = g_build_filename(folder, ".lastgood-XXXXXX", NULL);

	if (!file_make_folder(folder, error))
		return NULL;

	int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
	if (fd < 0) {
		fail_with_errno(error, LASTGOOD_ERROR_INFRASTRUCTURE, "write", path);
		return NULL;
	}

	FileDraft *draft = g_new(FileDraft, 1);
	*draft = (FileDraft){ fd, g_strdup(path), g_steal_pointer(&temporary) };
	return draft;
}

gboolean file_draft_finish(FileDraft *draft, GError **error)
{
	if (fsync(draft->fd) != 0 || rename(draft->temporary, draft->path) != 0)
		return fail_with_errno(error, LASTGOOD_ERROR_INFRASTRUCTURE, "write", draft->path);
	g_clear_pointer(&draft->temporary, g_free);
	return TRUE;
}

void file_draft_free(FileDraft *draft)
{
	if (!draft)
		return;
	close(draft->fd);
	if (draft->temporary)
		unlink(draft->temporary);
	g_free(draft->temporary);
	g_free(draft->path);
	g_free(draft);
}

char *file_sha256(const char *path, GError **error)
{
	g_autoptr(FILE) file = fopen(path, "rbe");
	guchar block[16384];
	Sha256 state;

	sha256_init(&state);
	while (file && !feof(file) && !ferror(file))
		sha256_update(&state, fread(block, 1, sizeof(block), file), block);
	if (file && !ferror(file))
		return sha256_finish(&state);
	fail_with_errno(error, LASTGOOD_ERROR_INPUT, "read", path);
	return NULL;
}

const char *path_below(const char *path, const char *folder)
{
	if (!g_str_has_prefix(path, folder))
		return NULL;

	const char *rest = path + strlen(folder);
	if (*rest == '/')
		return rest + 1;
	return !*rest || g_str_has_suffix(folder, "/") ? rest : NULL;
}

char *path_expand_home(const char *typed)
{
	if (g_str_equal(typed, "~") || g_str_has_prefix(typed, "~/"))
		return g_build_filename(g_get_home_dir(), typed + 1, NULL);
	return g_strdup(typed);
}
