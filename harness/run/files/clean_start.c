#include "run/files/clean_start.h"

#include "base/temp_folder.h"
#include "run/files/layers.h"
#include "run/files/ledger.h"
#include "run/files/leftovers.h"
#include "run/files/pickup.h"

#define MOST_ANNOUNCED 3

void file_use_clear(FileUse *use)
{
	g_clear_pointer(&use->contents, g_hash_table_unref);
	g_strfreev(use->written);
}

static gboolean views_are_wanted(void)
{
	return g_strcmp0(g_getenv(VIEWS_VARIABLE), "off") != 0;
}

/*
 * An overlay cannot rename a folder that was there before, nor take a file by renaming from outside
 * (EXDEV). For an ordinary user it cannot change what belongs to another group (EOVERFLOW).
 */
static gboolean view_was_in_the_way(const ProcessResult *result)
{
	return result->view_refused || (result->exit_status > 0 &&
					(strstr(result->out, "Invalid cross-device link") ||
					 strstr(result->out, "too large for defined data type")));
}

/* `folders` is NULL for a job without a project. */
static ProcessResult *run_watched(const Context *context, const Job *job, const Scratch *scratch,
				  const Folders *folders, const ProcessSpec *spec, FileUse *use,
				  GError **error)
{
	g_autoptr(Pickup) pickup = pickup_begin(context, job, scratch, NULL, error);

	if (!pickup)
		return NULL;

	g_autoptr(Leftovers) leftovers = folders ? leftovers_watch(job, folders) : NULL;
	ProcessResult *result = process_run(context, spec, error);

	use->shared_files = leftovers != NULL;
	if (leftovers)
		use->written = leftovers_finish(leftovers, result && result->exit_status == 0);
	use->contents = pickup_finish(pickup);
	return result;
}

static ProcessResult *run_apart(const Context *context, const Job *job, const Scratch *scratch,
				const ProcessSpec *spec, FileUse *use, GError **error)
{
	g_autoptr(Folders) folders = folders_new(context, job);
	gboolean can_view = views_are_wanted() && !leftovers_are_about(job, folders);
	g_autoptr(View) view = can_view ? view_new(context, job, folders, scratch->root) : NULL;

	if (view) {
		g_autoptr(Pickup) pickup = pickup_begin(context, job, scratch, view, error);
		ProcessSpec viewed = *spec;

		if (!pickup)
			return NULL;
		viewed.view = view_for_process(view);

		g_autoptr(ProcessResult) result = process_run(context, &viewed, error);

		if (!result || !view_was_in_the_way(result)) {
			use->contents = pickup_finish(pickup);
			use->written = view_finish(view);
			return g_steal_pointer(&result);
		}
		g_clear_pointer(&view, view_free);
		if (!scratch_reset(scratch, error))
			return NULL;
	}
	return run_watched(context, job, scratch, folders, spec, use, error);
}

static ProcessResult *run_confined(const Context *context, const Job *job, const Scratch *scratch,
				   const ProcessSpec *spec, GError **error)
{
	g_autoptr(Folders) folders = folders_new(context, job);
	g_autofree char *uppers = g_build_filename(scratch->root, "view", NULL);
	g_autoptr(Ledger) empty = ledger_open(NULL, folders->project);
	g_autoptr(Layers) layers = views_are_wanted() ? layers_new(folders, empty, uppers) : NULL;
	ProcessSpec viewed = *spec;

	if (!layers)
		return g_memdup2(&(ProcessResult){ .view_refused = TRUE }, sizeof(ProcessResult));
	layers_confine(layers, folders);

	const ProcessView view = { .mounts = layers->mounts };
	viewed.view = &view;
	return process_run(context, &viewed, error);
}

/* A TMPDIR that the user chose may hold their data, so it is part of the view instead. */
static gboolean needs_temp_folder(const Job *job, const ProcessSpec *spec)
{
	const char *chosen = g_environ_getenv((char **)spec->envp, "TMPDIR");

	for (char **path = job->place.shared; path && *path; path++) {
		if (g_regex_match_simple("^/tmp(/[^/]*)?$", *path, G_REGEX_RAW, 0))
			return FALSE;
	}
	return !chosen || g_regex_match_simple("^(/tmp/?)?$", chosen, G_REGEX_RAW, 0);
}

ProcessResult *clean_start_run(const Context *context, const Job *job, const Scratch *scratch,
			       const ProcessSpec *spec, FileUse *use, GError **error)
{
	if (!job->place.project)
		return run_watched(context, job, scratch, NULL, spec, use, error);

	g_autoptr(TempFolder) temporary =
		needs_temp_folder(job, spec) ? temp_folder_new(NULL) : NULL;
	g_auto(GStrv) envp = g_strdupv((char **)spec->envp);
	ProcessSpec own = *spec;

	if (temporary)
		envp = g_environ_setenv(envp, "TMPDIR", temporary, TRUE);
	own.envp = (const char *const *)envp;
	return job->confined ? run_confined(context, job, scratch, &own, error)
			     : run_apart(context, job, scratch, &own, use, error);
}

void clean_start_announce(const Context *context, const Job *job)
{
	g_autofree char *folder = ledger_folder(job->place.project);

	if (!folder || !views_are_wanted())
		return;

	g_autoptr(Folders) folders = folders_new(context, job);
	g_autoptr(Ledger) ledger = ledger_open(folder, folders->project);
	g_auto(GStrv) paths = ledger_list(ledger);
	g_autoptr(GString) names = g_string_new(NULL);
	guint count = 0;

	for (char **path = paths; *path; path++) {
		OutputKind kind = ledger_find(ledger, *path);
		g_autofree char *name = folders_show(folders, *path);

		if ((kind == OUTPUT_NEW || kind == OUTPUT_REPLACING) &&
		    folders_is_private(folders, *path) && count++ < MOST_ANNOUNCED)
			g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", name);
	}
	if (count > MOST_ANNOUNCED)
		g_string_append_printf(names, " and %u more", count - MOST_ANNOUNCED);
	if (count > 0)
		context_report(context, PROGRESS_EVENT,
			       "Runs start without what earlier runs wrote to %s; `touch` a file "
			       "to make it an input",
			       names->str);
}
