#include "base/lock.h"

#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
	PAUSE_MS = 10,
	/* Most locks are held for a moment, which is not worth a line. */
	SILENT_PAUSES = 300,
};

int lock_try(const char *path, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);

	if (!file_make_folder(folder, error))
		return -1;

	int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0)
		return fd;
	if (errno != EWOULDBLOCK)
		error_infrastructure(error,
				     "cannot lock %s: %s; set LASTGOOD_CACHE to a local folder",
				     path, g_strerror(errno));
	if (fd >= 0)
		close(fd);
	return -1;
}

gboolean lock_pause(const Context *context, const char *path, guint *pauses, GError **error)
{
	if (++*pauses == SILENT_PAUSES)
		context_report(context, PROGRESS_EVENT,
			       "Waiting for another command or job, which has locked %s", path);
	return context_sleep(context, PAUSE_MS, error);
}

int lock_wait(const Context *context, const char *path, GError **error)
{
	GError *failure = NULL;
	guint pauses = 0;
	int fd;

	while ((fd = lock_try(path, &failure)) < 0) {
		if (failure || !lock_pause(context, path, &pauses, &failure)) {
			g_propagate_error(error, failure);
			break;
		}
	}
	return fd;
}

int lock_existing(const char *path, int kind)
{
	/* NFS gives an exclusive lock only to a writer. */
	int mode = g_file_test(path, G_FILE_TEST_IS_DIR) ? O_RDONLY : O_RDWR;
	int fd = open(path, mode | O_CLOEXEC);

	if (fd < 0 || flock(fd, kind | LOCK_NB) == 0)
		return fd;
	close(fd);
	return -1;
}
