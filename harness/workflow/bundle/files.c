#include "workflow/bundle/files.h"

#include "base/error.h"
#include "base/file.h"
#include "workflow/bundle/checkouts.h"

static gboolean add_included(Gathering *gathering, const char *argument, GError **error)
{
	g_autofree char *path = g_canonicalize_filename(argument, NULL);
	gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);

	if (!path_below(path, gathering->root) ||
	    !(is_folder || g_file_test(path, G_FILE_TEST_IS_REGULAR)))
		return error_refuse(error,
				    "--include takes a file or a folder in %s, which '%s' is not",
				    gathering->root, argument);
	return is_folder ? gathering_add_folder(gathering, path, TAKE_ALL, error)
			 : gathering_add_file(gathering, path, error);
}

static void relocate(const Gathering *gathering, char **path)
{
	g_autofree char *old = *path;

	*path = old ? gathering_member(gathering, old) : NULL;
}

static gboolean add_script(Gathering *gathering, char **script, GError **error)
{
	if (*script && !gathering_add_file(gathering, *script, error))
		return FALSE;
	relocate(gathering, script);
	return TRUE;
}

/* A lone script may lie anywhere, and then takes the modules beside it along. */
static gboolean gather_outside_script(Gathering gathering, char **script, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(*script);

	gathering.root = folder;
	gathering.destination = "script";
	if (!add_script(&gathering, script, error) || !gathering_follow_scripts(&gathering, error))
		return FALSE;
	gathering_finish(&gathering);
	return TRUE;
}

static gboolean gather_target(Gathering gathering, char **target, GError **error)
{
	g_autofree char *folder = *target;
	g_autofree char *name = g_path_get_basename(folder);

	*target = g_build_filename("targets", name, NULL);
	gathering.root = folder;
	gathering.destination = *target;
	if (!gathering_add_folder(&gathering, folder, TAKE_ALL, error))
		return FALSE;
	gathering_finish(&gathering);
	return TRUE;
}

static gboolean gather_case(Gathering *gathering, Case *subject, GError **error)
{
	char **script = &subject->scripts[SCRIPT_FAILING];

	if (subject->command)
		return gathering_follow_command(gathering, subject->command, error);
	if (!path_below(*script, gathering->root))
		return gather_outside_script(*gathering, script, error);
	return add_script(gathering, script, error) &&
	       add_script(gathering, &subject->scripts[SCRIPT_TWIN], error) &&
	       (!subject->folder ||
		gathering_add_folder(gathering, subject->folder, TAKE_ALL, error));
}

gboolean bundle_gather_files(const FileOrder *order, Case *subject, json_t *checkouts,
			     GError **error)
{
	const char *const *included = order->included;
	g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) scripts = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) mentioned = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *root = subject->folder && !subject->command ? g_strdup(subject->folder)
								     : g_get_current_dir();
	Gathering gathering = { order->writer, order->secrets, order->notes,  root, BUNDLE_CASE,
				scripts,       mentioned,      order->opened, taken };

	if (strchr(subject->target, '/') && !gather_target(gathering, &subject->target, error))
		return FALSE;
	if (!gather_case(&gathering, subject, error))
		return FALSE;
	for (size_t i = 0; included && included[i]; i++) {
		if (!add_included(&gathering, included[i], error))
			return FALSE;
	}
	if (!gathering_follow_scripts(&gathering, error) ||
	    !gathering_add_opened(&gathering, error) ||
	    !bundle_gather_checkouts(&gathering, tools_context(order->tools), order->packages,
				     error) ||
	    !bundle_check_checkouts(&gathering, order->tools, order->packages, checkouts, error))
		return FALSE;
	if (subject->command && scripts->len == 0)
		g_ptr_array_add(order->notes,
				g_strdup("the command names no script in this folder; add the "
					 "files that it needs with --include"));
	gathering_finish(&gathering);

	g_clear_pointer(&subject->folder, g_free);
	if (subject->directory) {
		g_free(subject->directory);
		subject->directory = g_strdup(BUNDLE_CASE);
	}
	return TRUE;
}
