#include "run/files/view.h"

#include "base/file.h"
#include "base/walk.h"
#include "run/files/copy.h"
#include "run/files/kept.h"
#include "run/files/logs.h"
#include "run/files/outputs.h"
#include "run/files/sources.h"

#include <errno.h>
#include <sys/file.h>
#include <unistd.h>

#define LARGEST_EARLY_OUTPUT (64 << 10)
#define LARGE_CACHE (100 << 20)

struct View {
	const Context *context;
	const Job *job;
	const Folders *folders;
	char *folder; /* the ledger's */
	int in_use;   /* from ledger_begin_run() */
	Layers *layers;
	RunLogs *logs;
	ProcessView process;
	GHashTable *early; /* the paths that were delivered while the run went on */
};

/* The files and new folders in one mount's upper folder. */
typedef struct {
	const View *view;
	const Mount *mount;
	GTree *files; /* the upper path, by the real one */
} Harvest;

/* An overlay also copies a file that was merely opened for writing. */
static gboolean is_news(const View *view, const char *path, const struct stat *status)
{
	struct stat real;

	if (!layers_was_written(view->layers, path, status))
		return FALSE;
	/* The real file may be the copy that we made of this one while the run went on. */
	if (layers_hides(view->layers, path) || g_hash_table_contains(view->early, path))
		return TRUE;
	return lstat(path, &real) != 0 || real.st_size != status->st_size ||
	       nanoseconds(real.st_mtim) != nanoseconds(status->st_mtim);
}

/* The small files at the top of the run's folder that have changed. The caller owns the array. */
static GPtrArray *list_early_outputs(const View *view)
{
	const char *folder =
		view->folders->directory ? view->folders->directory : view->folders->project;
	g_autofree char *top = layers_upper_path(view->layers, folder);
	g_autoptr(GDir) entries = top ? g_dir_open(top, 0, NULL) : NULL;
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

	for (const char *name; entries && (name = g_dir_read_name(entries));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		g_autofree char *upper = layers_upper_path(view->layers, path);
		struct stat status;
		struct stat real;

		if (!upper || *name == '.' || lstat(upper, &status) != 0 ||
		    status.st_size > LARGEST_EARLY_OUTPUT || run_logs_contain(view->logs, path) ||
		    !layers_was_written(view->layers, path, &status))
			continue;
		/* A file of the user's is replaced only once the run has finished its own. */
		if (lstat(path, &real) != 0 ||
		    (layers_hides(view->layers, path) && !g_hash_table_contains(view->early, path)))
			g_ptr_array_add(paths, g_steal_pointer(&path));
	}
	return paths;
}

/* Lets the user follow a run: logs grow, and a file that marks its progress appears. */
static void deliver_early(void *data)
{
	View *view = data;
	g_autoptr(GPtrArray) paths = list_early_outputs(view);

	if (paths->len == 0 && !run_logs_have_grown(view->logs))
		return;

	g_autoptr(Ledger) ledger = ledger_open(view->folder, view->folders->project);

	run_logs_deliver(view->logs, ledger, FALSE, view->early);
	if (paths->len == 0 || !ledger_is_only_run(ledger, view->in_use))
		return;
	for (guint i = 0; i < paths->len; i++) {
		g_autofree char *upper = layers_upper_path(view->layers, paths->pdata[i]);
		OutputKind kind = ledger_find(ledger, paths->pdata[i]);

		g_hash_table_add(view->early, g_strdup(paths->pdata[i]));
		if ((kind == OUTPUT_NEW || !g_file_test(paths->pdata[i], G_FILE_TEST_EXISTS)) &&
		    copy_file(upper, paths->pdata[i]))
			ledger_record(ledger, paths->pdata[i], OUTPUT_NEW);
	}
}

static void notice_append(const char *root, const char *path, gboolean reads, void *data)
{
	const View *view = data;

	/* git and some caches append too, but that part is useless without their other files. */
	if (!folders_leave_to_tool(view->folders, path) &&
	    (folders_want_back(view->folders, path) || file_is_litter(path)))
		run_logs_notice(view->logs, root, path, reads);
}

View *view_new(const Context *context, const Job *job, const Folders *folders, const char *scratch)
{
	g_autofree char *stored = ledger_folder(folders->project);
	g_autofree char *folder = stored ? g_steal_pointer(&stored) : g_strdup(scratch);
	g_autofree char *uppers = g_build_filename(scratch, "view", NULL);
	g_autoptr(Ledger) ledger = ledger_open(folder, folders->project);
	Layers *layers = layers_new(folders, ledger, uppers);

	if (!layers)
		return NULL;

	View *view = g_new(View, 1);

	*view = (View){
		.context = context,
		.job = job,
		.folders = folders,
		.folder = g_steal_pointer(&folder),
		.in_use = ledger_begin_run(ledger),
		.layers = layers,
		.logs = run_logs_new(layers),
		.process = { layers->mounts, notice_append, deliver_early, view },
		.early = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};
	return view;
}

void view_free(View *view)
{
	if (!view)
		return;
	if (view->in_use >= 0)
		close(view->in_use);
	run_logs_free(view->logs);
	layers_free(view->layers);
	g_hash_table_unref(view->early);
	g_free(view->folder);
	g_free(view);
}

const ProcessView *view_for_process(const View *view)
{
	return &view->process;
}

gboolean view_covers(const View *view, const char *path)
{
	g_autofree char *upper = layers_upper_path(view->layers, path);

	return upper != NULL;
}

char *view_find_written(const View *view, const char *path, gint64 *start)
{
	g_autofree char *upper = layers_upper_path(view->layers, path);
	g_autofree char *uppers = realpath(view->layers->folder, NULL);
	g_autofree char *target = realpath(upper, NULL);
	struct stat status;

	/* A link that leads out of the view could lead to an earlier run's file. */
	if (!uppers || !target || !path_below(target, uppers) || lstat(upper, &status) != 0 ||
	    !is_news(view, path, &status))
		return NULL;
	*start = run_logs_start(view->logs, path);
	return g_steal_pointer(&target);
}

static gboolean harvest_entry(const char *relative, const struct stat *status, void *data)
{
	const Harvest *harvest = data;
	const View *view = harvest->view;
	g_autofree char *path = g_build_filename(harvest->mount->path, relative, NULL);
	g_autofree char *upper = g_build_filename(harvest->mount->upper, relative, NULL);
	g_autofree char *current = layers_upper_path(view->layers, path);

	/* Another mount lay here. */
	if (g_strcmp0(current, upper) != 0)
		return FALSE;
	if (!S_ISDIR(status->st_mode)) {
		if (is_news(view, path, status))
			g_tree_insert(harvest->files, g_steal_pointer(&path),
				      g_steal_pointer(&upper));
		return FALSE;
	}
	if (folder_belongs_to_tool(path) && !path_below(view->folders->project, path) &&
	    !layers_hides(view->layers, path))
		return FALSE;
	if (!g_file_test(path, G_FILE_TEST_EXISTS) && folders_want_back(view->folders, path)) {
		g_autofree char *waiting = outputs_waiting_path(view->folder, path);

		g_mkdir_with_parents(waiting, (int)(status->st_mode & ACCESSPERMS) | S_IRWXU);
	}
	return TRUE;
}

static GTree *harvest_files(const View *view)
{
	GTree *files = job_files_new();

	for (guint i = 0; i < view->layers->mounts->len; i++) {
		const Mount *mount = view->layers->mounts->pdata[i];

		if (mount->upper)
			walk_tree(mount->upper, harvest_entry, &(Harvest){ view, mount, files });
	}
	return files;
}

static void withdraw_deleted(const View *view, const Ledger *ledger)
{
	g_autofree const char **paths =
		(const char **)g_hash_table_get_keys_as_array(view->early, NULL);

	for (const char **path = paths; *path; path++) {
		g_autofree char *upper = layers_upper_path(view->layers, *path);
		struct stat status;

		if (lstat(upper, &status) != 0 || S_ISCHR(status.st_mode))
			outputs_withdraw(ledger, *path);
	}
}

static void send_back(const View *view, const char *path, const char *upper)
{
	g_autofree char *waiting = outputs_waiting_path(view->folder, path);

	if (!run_logs_contain(view->logs, path) && !move_file(upper, waiting))
		context_report(view->context, PROGRESS_WARNING,
			       "a run wrote %s, which cannot be kept: %s", path, g_strerror(errno));
}

/* Most likely it is a model, which each run would download again. */
static void advise_sharing(const View *view, const char *path, const char *upper)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *name = folders_show(view->folders, folder);
	struct stat status;

	if (lstat(upper, &status) == 0 && status.st_size >= LARGE_CACHE)
		context_report(view->context, PROGRESS_WARNING,
			       "a run wrote a large file in %s, which the next run will not have; "
			       "if it is a download or a cache, pass --share with that folder so "
			       "that all runs reuse it",
			       name);
}

/* The files of a mirror are new, but nobody edits them. */
static gint64 edits_count_from(const Job *job)
{
	return job->place.mirror ? G_MAXINT64 : job->place.since;
}

GStrv view_finish(View *view)
{
	g_autoptr(Ledger) ledger = ledger_open(view->folder, view->folders->project);
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	g_autoptr(GTree) files = harvest_files(view);
	g_autoptr(GTree) outputs = job_files_new();
	guint count = 0;

	run_logs_deliver(view->logs, ledger, TRUE, view->early);
	withdraw_deleted(view, ledger);
	for (GTreeNode *file = g_tree_node_first(files); file; file = g_tree_node_next(file)) {
		const char *path = g_tree_node_key(file);
		g_autofree char *name = folders_show(view->folders, path);

		if (count++ < MOST_NAMED_FILES)
			g_strv_builder_add(names, name);
		if (folders_want_back(view->folders, path))
			g_tree_insert(outputs, g_strdup(path), g_strdup(g_tree_node_value(file)));
		else
			advise_sharing(view, path, g_tree_node_value(file));
	}
	if (view->job->place.label)
		kept_store(view->folders, view->folder, view->job->place.label, outputs);
	for (GTreeNode *file = g_tree_node_first(outputs); file; file = g_tree_node_next(file))
		send_back(view, g_tree_node_key(file), g_tree_node_value(file));
	if (ledger_is_only_run(ledger, view->in_use))
		outputs_deliver(view->context, ledger, view->folder, edits_count_from(view->job));
	/*
	 * Unlock before closing the ledger, or two runs that end together would each leave the
	 * delivery to the other.
	 */
	flock(view->in_use, LOCK_UN);
	return g_strv_builder_end(names);
}
