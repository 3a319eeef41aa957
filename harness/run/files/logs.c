#include "run/files/logs.h"

#include "base/file.h"
#include "run/files/copy.h"
#include "run/files/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define ENDING_SIZE 256

typedef struct {
	char *upper;
	gint64 start;     /* its size when the run opened it */
	gint64 delivered; /* bytes of the upper file that the real one has too */
	gboolean exists;  /* the real one */
	/* The last of those bytes. If they change, the run has started the file afresh. */
	char ending[ENDING_SIZE];
} Log;

struct RunLogs {
	const Layers *layers;
	GHashTable *by_path;
};

static void log_free(void *data)
{
	Log *log = data;

	g_free(log->upper);
	g_free(log);
}

RunLogs *run_logs_new(const Layers *layers)
{
	RunLogs *logs = g_new(RunLogs, 1);

	logs->layers = layers;
	logs->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, log_free);
	return logs;
}

void run_logs_free(RunLogs *logs)
{
	g_hash_table_unref(logs->by_path);
	g_free(logs);
}

static gboolean read_ending(int fd, gint64 end, char ending[ENDING_SIZE])
{
	gint64 size = MIN(end, ENDING_SIZE);

	memset(ending, 0, ENDING_SIZE);
	return pread(fd, ending, (size_t)size, end - size) == size;
}

/* Leaves the file as the view has it, if it has one. */
static gboolean start_at_end(Log *log, const char *in_view)
{
	int fd = open(in_view, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
	if (fd < 0)
		return errno == ENOENT;

	log->delivered = lseek(fd, 0, SEEK_END);

	gboolean known = log->delivered >= 0 && read_ending(fd, log->delivered, log->ending);

	close(fd);
	return known;
}

/* Gives the view all that the real file has, unless the run `reads` it. */
static gboolean start_log(Log *log, const char *path, const char *in_view, gboolean reads)
{
	struct stat real;
	struct stat seen;

	log->exists = lstat(path, &real) == 0;
	if (!log->exists)
		return TRUE;
	/* On a file system that took no overlay, the view has the real file itself. */
	if (!S_ISREG(real.st_mode) || (lstat(in_view, &seen) == 0 && seen.st_dev == real.st_dev &&
				       seen.st_ino == real.st_ino))
		return FALSE;
	if (reads)
		return start_at_end(log, in_view);

	int from = open(path, O_RDONLY | O_CLOEXEC);
	if (from < 0)
		return FALSE;

	int to = open(in_view, O_RDWR | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC,
		      real.st_mode & ACCESSPERMS);
	log->delivered = to < 0 ? -1 : copy_bytes(from, 0, to);

	gboolean shown = log->delivered >= 0 && read_ending(to, log->delivered, log->ending);

	close(from);
	if (to >= 0)
		close(to);
	return shown;
}

void run_logs_notice(RunLogs *logs, const char *root, const char *path, gboolean reads)
{
	g_autofree char *upper = layers_upper_path(logs->layers, path);
	g_autofree char *in_view = g_build_filename(root, path, NULL);
	struct stat status;
	Log log = { 0 };

	if (!upper || run_logs_contain(logs, path))
		return;
	/* A file that the run has already written or deleted is an ordinary output. */
	if (lstat(upper, &status) == 0 &&
	    (layers_was_written(logs->layers, path, &status) ||
	     (S_ISCHR(status.st_mode) && !layers_hides(logs->layers, path))))
		return;
	if (!start_log(&log, path, in_view, reads))
		return;
	log.start = log.delivered;
	log.upper = g_steal_pointer(&upper);
	g_hash_table_insert(logs->by_path, g_strdup(path), g_memdup2(&log, sizeof(log)));
}

static gboolean has_grown(G_GNUC_UNUSED void *path, void *value, G_GNUC_UNUSED void *data)
{
	const Log *log = value;
	struct stat status;

	return lstat(log->upper, &status) == 0 && status.st_size > log->delivered;
}

gboolean run_logs_have_grown(RunLogs *logs)
{
	return g_hash_table_find(logs->by_path, has_grown, NULL) != NULL;
}

static gboolean is_still_log(const Log *log, int fd)
{
	char ending[ENDING_SIZE];

	return read_ending(fd, log->delivered, ending) &&
	       memcmp(ending, log->ending, ENDING_SIZE) == 0;
}

/* FALSE if it is no log any more. */
static gboolean deliver(Log *log, const char *path, Ledger *ledger)
{
	int fd = open(log->upper, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0)
		return FALSE;

	gboolean is_log = is_still_log(log, fd);

	if (is_log && (!log->exists || has_grown(NULL, log, NULL))) {
		log->exists = TRUE;
		log->delivered = outputs_append(ledger, path, fd, log->delivered);
		is_log = log->delivered >= 0 && read_ending(fd, log->delivered, log->ending);
	}
	close(fd);
	return is_log;
}

void run_logs_deliver(RunLogs *logs, Ledger *ledger, gboolean ended, GHashTable *delivered)
{
	GHashTableIter each;
	void *path;
	void *log;

	g_hash_table_iter_init(&each, logs->by_path);
	while (g_hash_table_iter_next(&each, &path, &log)) {
		g_autofree char *folder = g_path_get_dirname(path);

		if (!ended &&
		    (!g_file_test(folder, G_FILE_TEST_IS_DIR) || !has_grown(path, log, NULL)))
			continue;
		if (!((const Log *)log)->exists)
			g_hash_table_add(delivered, g_strdup(path));
		if (!deliver(log, path, ledger))
			g_hash_table_iter_remove(&each);
	}
}

gint64 run_logs_start(const RunLogs *logs, const char *path)
{
	const Log *log = g_hash_table_lookup(logs->by_path, path);
	g_auto(Descriptor) fd = log ? open(log->upper, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;

	return fd >= 0 && is_still_log(log, fd) ? log->start : 0;
}

gboolean run_logs_contain(const RunLogs *logs, const char *path)
{
	return g_hash_table_contains(logs->by_path, path);
}
