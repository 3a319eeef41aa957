#include "run/files/outputs.h"

#include "base/file.h"
#include "base/walk.h"
#include "run/files/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/vfs.h>
#include <unistd.h>

typedef struct {
	const Context *context;
	Ledger *ledger;
	const char *folder;
	gint64 since;
} Delivery;

char *outputs_waiting_path(const char *folder, const char *path)
{
	return g_build_filename(folder, "waiting", path, NULL);
}

static gboolean make_folder(Ledger *ledger, const char *path, mode_t mode)
{
	struct stat status;

	if (lstat(path, &status) == 0)
		return S_ISDIR(status.st_mode);

	g_autofree char *above = g_path_get_dirname(path);

	if (!make_folder(ledger, above, mode) || mkdir(path, mode) != 0)
		return FALSE;
	ledger_record(ledger, path, OUTPUT_FOLDER);
	return TRUE;
}

static gboolean is_local(const struct statfs *disk)
{
	return disk->f_type == EXT4_SUPER_MAGIC || disk->f_type == XFS_SUPER_MAGIC ||
	       disk->f_type == BTRFS_SUPER_MAGIC || disk->f_type == TMPFS_MAGIC ||
	       disk->f_type == OVERLAYFS_SUPER_MAGIC;
}

/*
 * The kernel refuses a read lease while the file is open for writing. Network file systems refuse
 * one for other reasons too, so only local ones are asked.
 */
static gboolean is_open_for_writing(const char *path)
{
	int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	struct statfs disk;

	if (fd < 0)
		return FALSE;

	/* Whoever opens it meanwhile sends us a signal, so that must be one that does nothing. */
	gboolean is_open = fstatfs(fd, &disk) == 0 && is_local(&disk) &&
			   fcntl(fd, F_SETSIG, SIGURG) == 0 &&
			   fcntl(fd, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;

	close(fd);
	return is_open;
}

/* SQLite keeps changes in these, and ruins a database that is paired with another one's. */
static const char *const journal_endings[] = { "-wal", "-shm", "-journal" };

static gboolean is_journal(const Delivery *delivery, const char *path)
{
	for (size_t i = 0; i < G_N_ELEMENTS(journal_endings); i++) {
		if (!g_str_has_suffix(path, journal_endings[i]))
			continue;

		g_autofree char *base = g_strndup(path, strlen(path) - strlen(journal_endings[i]));
		g_autofree char *waiting = outputs_waiting_path(delivery->folder, base);

		return g_file_test(base, G_FILE_TEST_IS_REGULAR) ||
		       g_file_test(waiting, G_FILE_TEST_IS_REGULAR);
	}
	return FALSE;
}

static gboolean has_journal(const char *path)
{
	for (size_t i = 0; i < G_N_ELEMENTS(journal_endings); i++) {
		g_autofree char *journal = g_strconcat(path, journal_endings[i], NULL);
		struct stat status;

		if (stat(journal, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
			return TRUE;
	}
	return FALSE;
}

/* Why the file at `path` must stay, or NULL. An earlier command may have left `output` waiting. */
static const char *find_obstacle(const Delivery *delivery, const char *path,
				 const struct stat *output)
{
	struct stat present;

	if (lstat(path, &present) != 0)
		return NULL;
	if (!S_ISREG(present.st_mode) && !S_ISLNK(present.st_mode))
		return "something else has that name";
	if (!ledger_find(delivery->ledger, path) &&
	    nanoseconds(present.st_ctim) > MIN(delivery->since, nanoseconds(output->st_ctim)))
		return "it was edited meanwhile";
	if (has_journal(path) || is_open_for_writing(path))
		return "another program is using it";
	return NULL;
}

static gboolean deliver(const char *relative, const struct stat *status, void *data)
{
	const Delivery *delivery = data;
	g_autofree char *path = g_strconcat("/", relative, NULL);

	if (S_ISDIR(status->st_mode))
		return make_folder(delivery->ledger, path, status->st_mode & ACCESSPERMS);
	if (is_journal(delivery, path))
		return FALSE;

	g_autofree char *waiting = outputs_waiting_path(delivery->folder, path);
	const char *obstacle = find_obstacle(delivery, path, status);
	OutputKind kind = obstacle ? OUTPUT_NONE : ledger_make_way(delivery->ledger, path);

	if (kind && move_file(waiting, path))
		ledger_record(delivery->ledger, path, kind);
	else
		context_report(delivery->context, PROGRESS_WARNING,
			       "a run wrote %s, but your own copy was not replaced: %s", path,
			       obstacle ? obstacle : g_strerror(errno));
	return FALSE;
}

void outputs_deliver(const Context *context, Ledger *ledger, const char *folder, gint64 since)
{
	g_autofree char *waiting = outputs_waiting_path(folder, "");

	walk_tree(waiting, deliver, &(Delivery){ context, ledger, folder, since });
	file_remove_tree(waiting, NULL);
}

gint64 outputs_append(Ledger *ledger, const char *path, int fd, gint64 offset)
{
	g_autofree char *above = g_path_get_dirname(path);
	OutputKind kind = ledger_make_way(ledger, path);
	struct stat status;

	if (!kind || !make_folder(ledger, above, 0777) || fstat(fd, &status) != 0)
		return -1;

	int log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC,
		       status.st_mode & ACCESSPERMS);
	if (log < 0)
		return -1;

	gint64 end = copy_bytes(fd, offset, log);

	close(log);
	ledger_record(ledger, path, kind);
	return end;
}

void outputs_withdraw(const Ledger *ledger, const char *path)
{
	if (ledger_find(ledger, path) == OUTPUT_NEW)
		unlink(path);
}
