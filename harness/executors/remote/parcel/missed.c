#include "executors/remote/parcel/missed.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text_find.h"
#include "base/text_order.h"
#include "executors/remote/parcel/mentions.h"
#include "run/files/sources.h"

static const char *start_of(const Parcel *parcel)
{
	return parcel->directory ? parcel->directory : parcel->folder;
}

static char *resolve(const Parcel *parcel, const char *name)
{
	g_autofree char *path = g_canonicalize_filename(name, start_of(parcel));
	g_autofree char *real = realpath(path, NULL);

	return real && path_below(real, parcel->reach) ? g_steal_pointer(&real)
						       : g_steal_pointer(&path);
}

/* As the log of a failure writes them. */
static GStrv list_called_missing(const Outcome *outcome)
{
	g_autoptr(GHashTable) names = mentions_new();

	if (outcome->started && outcome->status != STATUS_PASS) {
		mentions_of_missing(names, outcome->log);
		mentions_of_missing(names, outcome->reason);
	}
	return text_sorted_keys(names);
}

static void add_if_lacking(GPtrArray *paths, const Parcel *parcel, const char *path)
{
	gboolean is_whole =
		json_object_get(parcel->entries, path) && !g_tree_lookup(parcel->left_out, path);

	if (!is_whole && path_below(path, parcel->reach) && !path_below(start_of(parcel), path) &&
	    g_file_test(path, G_FILE_TEST_EXISTS))
		texts_add_once(paths, path);
}

GPtrArray *missed_files(const Parcel *parcel, const Outcome *outcome)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	g_auto(GStrv) names = list_called_missing(outcome);

	for (char **name = outcome->opened; name && *name; name++) {
		g_autofree char *path = resolve(parcel, *name);

		add_if_lacking(paths, parcel, path);
	}
	for (char **name = names; *name; name++) {
		g_autofree char *path = resolve(parcel, *name);
		g_autofree char *above = g_path_get_dirname(path);

		/*
		 * If the file is not here either, the run meant to write it, and missed its folder.
		 */
		add_if_lacking(paths, parcel, g_file_test(path, G_FILE_TEST_EXISTS) ? path : above);
	}
	return paths;
}

static gboolean is_secret(const Parcel *parcel, const char *path)
{
	for (GTreeNode *node = g_tree_node_first(parcel->secret); node;
	     node = g_tree_node_next(node)) {
		if (path_below(path, g_tree_node_key(node)))
			return g_file_test(path, G_FILE_TEST_EXISTS);
	}
	return FALSE;
}

gboolean missed_check_secrets(const Parcel *parcel, const Outcome *outcome, GError **error)
{
	g_auto(GStrv) names = list_called_missing(outcome);

	for (char **name = names; *name; name++) {
		g_autofree char *path = resolve(parcel, *name);

		if (is_secret(parcel, path))
			return error_refuse(
				error,
				"a run failed without %s, which was not sent because it "
				"seems to hold a secret; `--send %s` sends it",
				*name, *name);
	}
	return TRUE;
}

void missed_advise(const Context *context, const Parcel *parcel, const Outcome *outcome)
{
	g_auto(GStrv) names = list_called_missing(outcome);
	g_autofree char *variable =
		outcome->reason
			? text_first_group("^KeyError: '([A-Z_][A-Z\\d_]+)'", outcome->reason)
			: NULL;

	if (variable && g_getenv(variable))
		context_report(
			context, PROGRESS_WARNING,
			"a run failed without %s, which is set here; `--send-env %s` sends it",
			variable, variable);
	for (char **name = names; *name; name++) {
		g_autofree char *path = resolve(parcel, *name);
		gboolean is_users =
			path_below(path, parcel->reach) || path_below(path, g_get_home_dir());

		if (g_path_is_absolute(*name) && is_users && !source_is_code(path) &&
		    g_file_test(path, G_FILE_TEST_IS_REGULAR))
			context_report(
				context, PROGRESS_WARNING,
				"a run could not find %s, which exists only on this machine; use a "
				"relative path in your code, or copy the file to the other machine",
				path);
	}
}
