#include "executors/remote/parcel/selection.h"

#include "base/error.h"
#include "base/file.h"
#include "base/walk.h"
#include "executors/remote/parcel/mentions.h"
#include "executors/remote/parcel/selector.h"
#include "run/files/sources.h"

/* A string such as "data" may be no path at all, so the folder of that name must be small. */
#define LARGEST_GUESS (64 << 20)

void selection_free(Selection *selection)
{
	if (!selection)
		return;
	g_tree_unref(selection->chosen);
	g_tree_unref(selection->links);
	g_tree_unref(selection->left_out);
	g_tree_unref(selection->secret);
	g_free(selection);
}

static gboolean add_size(G_GNUC_UNUSED const char *path, const struct stat *status, void *data)
{
	guint64 *bytes = data;

	*bytes += (guint64)MAX(status->st_size, 4096);
	return *bytes <= LARGEST_GUESS;
}

static gboolean are_small(char **paths)
{
	guint64 bytes = 0;
	struct stat status;

	for (; *paths && bytes <= LARGEST_GUESS; paths++) {
		if (stat(*paths, &status) == 0 && add_size(*paths, &status, &bytes))
			walk_tree(*paths, add_size, &bytes);
	}
	return bytes <= LARGEST_GUESS;
}

static void add_named(Selector *selector, const char *path)
{
	if (selector_may_name(selector, path))
		selector_add(selector, path, TAKE_READ);
}

/*
 * An absolute path outside the root means a file of the other machine. A relative path never does.
 */
static void add_mention(Selector *selector, const char *base, const char *pattern)
{
	g_autofree char *path = g_canonicalize_filename(pattern, base);
	g_autofree char *above = g_path_get_dirname(path);
	const char *relative = path_below(path, selector->root);

	if (path_below(base, path) || (!relative && !g_str_has_prefix(pattern, "../")))
		return;
	if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
		add_named(selector, path);
		return;
	}
	/* A run may be about to write there. */
	if (strchr(pattern, '/') && selector_may_name(selector, above))
		selector_add_empty(selector, above);
	if (!strchr(pattern, '*') && !g_file_test(path, G_FILE_TEST_IS_DIR))
		return;

	g_auto(GStrv) matches =
		relative ? walk_matches(selector->root, relative) : walk_matches("", path + 1);
	gboolean is_small = are_small(matches);

	for (char **match = matches; is_small && *match; match++)
		add_named(selector, *match);
}

static void add_mentions(Selector *selector, GHashTable *patterns, const char *base)
{
	GHashTableIter each;
	void *pattern;

	g_hash_table_iter_init(&each, patterns);
	while (g_hash_table_iter_next(&each, &pattern, NULL))
		add_mention(selector, base, pattern);
}

/* They decide the job's hash, and each may name more, from its own folder or the run's. */
static void add_files_of_job(Selector *selector, const SelectionOrder *order, GHashTable *from_run)
{
	const Job *job = order->job;

	for (GTreeNode *file = g_tree_node_first(job->files); file; file = g_tree_node_next(file)) {
		const char *name = g_tree_node_key(file);
		g_autofree char *path = g_canonicalize_filename(name, order->folder);
		g_autofree char *folder = g_path_get_dirname(path);
		g_autoptr(GHashTable) patterns = mentions_new();
		gboolean is_typed = g_strcmp0(name, job->script) == 0 ||
				    (job->command && source_is_code(name) &&
				     g_strv_contains((const char *const *)job->command, name));

		selector_add(selector, path, is_typed ? TAKE_WHOLE : TAKE_READ);
		mentions_in_file(patterns, path);
		add_mentions(selector, patterns, folder);
		mentions_in_file(from_run, path);
	}
}

/* pytest takes its settings and its conftest.py from the folders above. */
static void add_code_above(Selector *selector, const char *folder)
{
	if (g_str_equal(folder, selector->root))
		return;

	g_autofree char *above = g_path_get_dirname(folder);
	g_auto(GStrv) paths = walk_matches(above, "*");

	for (char **path = paths; *path; path++) {
		if (source_is_code(*path) && selector_is_tracked(selector, *path))
			selector_add(selector, *path, TAKE_READ);
	}
	add_code_above(selector, above);
}

static void add_python_path(Selector *selector, const char *directory)
{
	const char *value = g_getenv("PYTHONPATH");
	g_auto(GStrv) folders = g_strsplit(value ? value : "", ":", -1);

	for (char **folder = folders; *folder; folder++) {
		g_autofree char *path = g_canonicalize_filename(*folder, directory);

		if (!path_below(directory, path) && are_small((char *[]){ path, NULL }))
			selector_add_tree(selector, path);
	}
}

char *selection_reach(const SelectionOrder *order)
{
	const char *project = order->job->place.project;

	if (!order->directory) {
		gboolean looks_around = path_below(order->folder, project) &&
					sources_mention(order->job, "__file__");

		return g_strdup(looks_around ? project : order->folder);
	}

	g_autoptr(GitIgnore) ignore = git_ignore_open(order->directory);
	g_autofree char *top = ignore ? git_find_top(order->directory) : NULL;

	return top && !g_str_equal(top, g_get_home_dir()) ? g_steal_pointer(&top)
							  : g_strdup(order->directory);
}

static void add_job(Selector *selector, const SelectionOrder *order)
{
	g_autofree char *reach = selection_reach(order);
	g_autoptr(GHashTable) from_run = mentions_new();

	selector_add_tree(selector, order->directory ? order->directory : order->folder);
	if (order->directory)
		add_python_path(selector, order->directory);
	selector_set_root(selector, reach);
	selector_add_empty(selector, order->folder);
	if (order->directory)
		add_code_above(selector, order->directory);
	add_files_of_job(selector, order, from_run);
	mentions_in_words(from_run, (const char *const *)order->job->command);
	add_mentions(selector, from_run, order->directory ? order->directory : reach);
	for (guint i = 0; i < order->missed->len; i++) {
		if (path_below(order->missed->pdata[i], reach))
			add_named(selector, order->missed->pdata[i]);
	}
}

static gboolean is_all_chosen(const Selection *selection, const char *folder)
{
	g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
	guint count = 0;

	for (const char *name; entries && (name = g_dir_read_name(entries)); count++) {
		g_autofree char *path = g_build_filename(folder, name, NULL);

		if (!g_tree_lookup(selection->chosen, path) ||
		    g_file_test(path, G_FILE_TEST_IS_DIR))
			return FALSE;
	}
	return count > 0;
}

/* The case may have named each file of a folder that was left out. */
static void forget_emptied(Selection *selection)
{
	g_autoptr(GPtrArray) emptied = g_ptr_array_new();

	for (GTreeNode *node = g_tree_node_first(selection->left_out); node;
	     node = g_tree_node_next(node)) {
		if (is_all_chosen(selection, g_tree_node_key(node)))
			g_ptr_array_add(emptied, g_tree_node_key(node));
	}
	for (guint i = 0; i < emptied->len; i++)
		g_tree_remove(selection->left_out, emptied->pdata[i]);
}

Selection *selection_make(const Context *context, const SelectionOrder *order, GError **error)
{
	g_autoptr(Selection) selection = g_new(Selection, 1);
	g_autofree char *project = realpath(".", NULL);
	g_autoptr(Ledger) ledger = ledger_read_project(project);
	g_autoptr(Selector) selector = selector_new(context, selection, ledger);

	*selection =
		(Selection){ job_files_new(), job_files_new(), job_files_new(), job_files_new() };
	for (guint i = 0; i < order->trees->len; i++)
		selector_add_tree(selector, order->trees->pdata[i]);
	if (order->job)
		add_job(selector, order);
	if (selector->is_too_much) {
		error_refuse(error,
			     "there are over %d files or %d GiB to send from %s; add what the case "
			     "does not read to .gitignore, or name large inputs with --send (which "
			     "has no limit), or keep them on the other machine",
			     SELECTION_MOST_FILES, SELECTION_MOST_GIB, project);
		return NULL;
	}
	for (guint i = 0; i < order->wholes->len; i++) {
		const char *path = order->wholes->pdata[i];

		selector_set_root(selector, project && path_below(path, project) ? project : "/");
		selector_add(selector, path, TAKE_WHOLE);
	}
	forget_emptied(selection);
	return g_steal_pointer(&selection);
}
