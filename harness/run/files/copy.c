#include "run/files/copy.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

gint64 copy_bytes(int from, gint64 offset, int to)
{
	char block[65536];
	ssize_t size;

	while ((size = pread(from, block, sizeof(block), offset)) > 0) {
		if (!file_write_all(to, block, (size_t)size))
			return -1;
		offset += size;
	}
	return size == 0 ? offset : -1;
}

static gboolean copy_content(const char *from, const char *to, mode_t mode)
{
	int source = open(from, O_RDONLY | O_CLOEXEC);
	if (source < 0)
		return FALSE;

	int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	gboolean copied = copy >= 0 && copy_bytes(source, 0, copy) >= 0;

	close(source);
	if (copied)
		fchmod(copy, mode & ACCESSPERMS);
	return copy >= 0 && close(copy) == 0 && copied;
}

/* Private, since the file may come from a folder that was. */
static gboolean make_folder_above(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);

	return g_mkdir_with_parents(folder, 0700) == 0;
}

gboolean copy_file(const char *from, const char *to)
{
	g_autofree char *link = g_file_read_link(from, NULL);
	g_autofree char *folder = g_path_get_dirname(to);
	g_autofree char *draft = g_strdup_printf("%s/.lastgood-%08x", folder, g_random_int());
	struct stat status;

	if (lstat(from, &status) != 0 || !make_folder_above(to))
		return FALSE;
	if (link ? symlink(link, draft) == 0 : copy_content(from, draft, status.st_mode)) {
		utimensat(AT_FDCWD, draft, (struct timespec[]){ status.st_atim, status.st_mtim },
			  AT_SYMLINK_NOFOLLOW);
		if (rename(draft, to) == 0)
			return TRUE;
	}

	int reason = errno;

	unlink(draft);
	errno = reason;
	return FALSE;
}

gboolean move_file(const char *from, const char *to)
{
	if (make_folder_above(to) && rename(from, to) == 0)
		return TRUE;
	/* Nothing can be taken out of a folder that a run has made read-only. */
	return (errno == EXDEV || errno == EACCES) && copy_file(from, to);
}

gint64 nanoseconds(struct timespec time)
{
	return time.tv_sec * G_GINT64_CONSTANT(1000000000) + time.tv_nsec;
}

gint64 file_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME_COARSE, &now);
	return nanoseconds(now);
}
