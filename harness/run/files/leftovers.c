#include "run/files/leftovers.h"

#include "base/file.h"
#include "base/walk.h"
#include "run/files/copy.h"
#include "run/files/ledger.h"
#include "run/files/sources.h"

#include <sys/inotify.h>
#include <unistd.h>

#define MOST_ENTRIES 50000 /* that are looked at in each folder */
#define TOUCHES (IN_ACCESS | IN_MODIFY | IN_DONT_FOLLOW)

/* A file that an earlier run left, and what was done to it during this one. */
typedef struct {
	char *path;
	gint64 size;
	gboolean written;
	gboolean read_first; /* or it cannot be watched */
	gboolean read_back;
} Leftover;

struct Leftovers {
	const Job *job;
	const Folders *folders;
	char *folder;   /* the ledger's, or NULL */
	gint64 started; /* by file_clock() */
	int run;        /* from ledger_begin_run() */
	gboolean began_alone;
	gint64 last_start;  /* of any run, when this one began */
	GPtrArray *earlier; /* Leftover */
	int inotify;
	GHashTable *by_watch;
};

typedef struct {
	const Leftovers *leftovers;
	const char *root;
	guint entries;
	GPtrArray *changed;
} Scan;

static void leftover_free(void *data)
{
	g_free(((Leftover *)data)->path);
	g_free(data);
}

static void watch_file(Leftovers *leftovers, const char *path)
{
	struct stat status;

	if (!folders_is_private(leftovers->folders, path) || lstat(path, &status) != 0 ||
	    S_ISDIR(status.st_mode))
		return;

	int watch = inotify_add_watch(leftovers->inotify, path, TOUCHES);
	Leftover *file = g_new(Leftover, 1);

	*file = (Leftover){ .path = g_strdup(path),
			    .size = status.st_size,
			    .read_first = watch < 0 };
	g_ptr_array_add(leftovers->earlier, file);
	g_hash_table_insert(leftovers->by_watch, GINT_TO_POINTER(watch), file);
}

/* Each run touches the lock file, so a run that began and ended during ours is noticed too. */
static gint64 find_last_start(const Leftovers *leftovers)
{
	struct stat status;

	return fstat(leftovers->run, &status) == 0 ? nanoseconds(status.st_mtim) : 0;
}

Leftovers *leftovers_watch(const Job *job, const Folders *folders)
{
	Leftovers *leftovers = g_new0(Leftovers, 1);

	leftovers->job = job;
	leftovers->folders = folders;
	leftovers->folder = ledger_folder(folders->project);
	leftovers->earlier = g_ptr_array_new_with_free_func(leftover_free);
	leftovers->inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	leftovers->by_watch = g_hash_table_new(NULL, NULL);

	g_autoptr(Ledger) ledger = ledger_open(leftovers->folder, folders->project);
	g_auto(GStrv) paths = ledger_list(ledger);

	for (char **path = paths; *path; path++)
		watch_file(leftovers, *path);
	leftovers->run = ledger_begin_run(ledger);
	leftovers->began_alone = ledger_is_only_run(ledger, leftovers->run);
	futimens(leftovers->run, NULL);
	leftovers->last_start = find_last_start(leftovers);
	leftovers->started = file_clock();
	return leftovers;
}

void leftovers_free(Leftovers *leftovers)
{
	if (leftovers->inotify >= 0)
		close(leftovers->inotify);
	if (leftovers->run >= 0)
		close(leftovers->run);
	g_hash_table_unref(leftovers->by_watch);
	g_ptr_array_unref(leftovers->earlier);
	g_free(leftovers->folder);
	g_free(leftovers);
}

static void read_events(const Leftovers *leftovers)
{
	struct inotify_event event;

	/* The events of a watched file carry no name, so they all have this size. */
	while (read(leftovers->inotify, &event, sizeof(event)) == sizeof(event)) {
		Leftover *file =
			g_hash_table_lookup(leftovers->by_watch, GINT_TO_POINTER(event.wd));

		if (file && event.mask & IN_MODIFY)
			file->written = TRUE;
		else if (file && event.mask & IN_ACCESS)
			*(file->written ? &file->read_back : &file->read_first) = TRUE;
	}
}

static gboolean scan_entry(const char *relative, const struct stat *status, void *data)
{
	Scan *scan = data;
	const Leftovers *leftovers = scan->leftovers;

	if (scan->entries++ >= MOST_ENTRIES)
		return FALSE;

	g_autofree char *path = g_build_filename(scan->root, relative, NULL);

	if (!folders_is_private(leftovers->folders, path))
		return FALSE;
	if (S_ISDIR(status->st_mode))
		return !folder_belongs_to_tool(path) && !g_str_has_suffix(path, "/.pytest_cache") &&
		       !g_ptr_array_find_with_equal_func(leftovers->folders->own, path, g_str_equal,
							 NULL);
	if (S_ISREG(status->st_mode) && nanoseconds(status->st_ctim) >= leftovers->started &&
	    !file_is_litter(path) && !file_is_our_output_stream(status) &&
	    !sources_has_code(leftovers->job, path))
		g_ptr_array_add(scan->changed, g_steal_pointer(&path));
	return FALSE;
}

/* The user's cache is searched by itself, since a large home folder may use up the limit. */
static GPtrArray *list_changed(const Leftovers *leftovers)
{
	GPtrArray *changed = g_ptr_array_new_with_free_func(g_free);
	const GPtrArray *own = leftovers->folders->own;
	g_autofree char *cache = realpath(g_get_user_cache_dir(), NULL);

	for (guint i = 0; i < own->len; i++)
		walk_tree(own->pdata[i], scan_entry,
			  &(Scan){ leftovers, own->pdata[i], 0, changed });
	if (cache)
		walk_tree(cache, scan_entry, &(Scan){ leftovers, cache, 0, changed });
	return changed;
}

/*
 * We cannot see a run check whether a file exists, as it would for a cached result. So we assume it
 * did if it passes without writing a file that an earlier passing run of this command wrote.
 */
static gboolean was_skipped(const Leftovers *leftovers, const Ledger *ledger, const char *path)
{
	OutputKind kind = ledger_find(ledger, path);
	struct stat status;

	return (kind == OUTPUT_LEFT_BY_PASS || kind == OUTPUT_LEFT_AND_USED) &&
	       lstat(path, &status) == 0 && folders_is_private(leftovers->folders, path) &&
	       nanoseconds(status.st_ctim) > leftovers->job->place.since &&
	       nanoseconds(status.st_ctim) < leftovers->started &&
	       sources_mention(leftovers->job, strrchr(path, '/') + 1);
}

/* What a run reads back is its own, unless a run beside it started the same file afresh. */
static gboolean was_contested(const Leftover *file)
{
	struct stat status;

	return file->read_back && (lstat(file->path, &status) != 0 || status.st_size <= file->size);
}

static gboolean is_left(OutputKind kind)
{
	return kind == OUTPUT_LEFT_BY_PASS || kind == OUTPUT_LEFT_BY_FAILURE;
}

GStrv leftovers_finish(Leftovers *leftovers, gboolean passed)
{
	read_events(leftovers);

	g_autoptr(GPtrArray) changed = list_changed(leftovers);
	g_autoptr(Ledger) ledger = ledger_open(leftovers->folder, leftovers->folders->project);
	gboolean alone = leftovers->began_alone &&
			 leftovers->last_start == find_last_start(leftovers) &&
			 ledger_is_only_run(ledger, leftovers->run);
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	guint count = 0;

	for (guint i = 0; i < leftovers->earlier->len && count < MOST_NAMED_FILES; i++) {
		const Leftover *file = leftovers->earlier->pdata[i];
		g_autofree char *name = folders_show(leftovers->folders, file->path);

		if (file->read_first || (!alone && was_contested(file)) ||
		    (passed && was_skipped(leftovers, ledger, file->path))) {
			g_strv_builder_add(names, name);
			count++;
			if (is_left(ledger_find(ledger, file->path)))
				ledger_record(ledger, file->path, OUTPUT_LEFT_AND_USED);
		}
	}
	for (guint i = 0; i < changed->len; i++)
		ledger_record(ledger, changed->pdata[i],
			      passed ? OUTPUT_LEFT_BY_PASS : OUTPUT_LEFT_BY_FAILURE);
	return g_strv_builder_end(names);
}

gboolean leftovers_are_about(const Job *job, const Folders *folders)
{
	g_autoptr(Ledger) ledger = ledger_read_project(folders->project);
	g_auto(GStrv) paths = ledger_list(ledger);

	for (char **path = paths; *path; path++) {
		OutputKind kind = ledger_find(ledger, *path);
		struct stat status;

		if (!folders_is_private(folders, *path))
			continue;
		if (kind == OUTPUT_LEFT_AND_USED ||
		    (is_left(kind) && lstat(*path, &status) == 0 &&
		     nanoseconds(status.st_ctim) > job->place.since))
			return TRUE;
	}
	return FALSE;
}
