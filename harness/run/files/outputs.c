#include "run/files/outputs.h"

#include "base/file.h"
#include "base/walk.h"
#include "run/files/copy.h"

#include <errno.h>
#include <fcntl.h>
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
	return NULL;
}

static gboolean deliver(const char *relative, const struct stat *status, void *data)
{
	const Delivery *delivery = data;
	g_autofree char *path = g_strconcat("/", relative, NULL);

	if (S_ISDIR(status->st_mode))
		return make_folder(delivery->ledger, path, status->st_mode & ACCESSPERMS);

	g_autofree char *waiting = outputs_waiting_path(delivery->folder, path);
	const char *obstacle = find_obstacle(delivery, path, status);
	OutputKind kind = obstacle ? OUTPUT_NONE : ledger_make_way(delivery->ledger, path);

	if (kind && move_file(waiting, path))
		ledger_record(delivery->ledger, path, kind);
	else
		context_report(delivery->context, PROGRESS_WARNING,
			       "a run wrote %s, which is left as it was: %s", path,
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
