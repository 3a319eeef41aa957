#include "run/files/clean_start.h"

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

ProcessResult *clean_start_run(const Context *context, const Job *job, const Scratch *scratch,
			       const ProcessSpec *spec, FileUse *use, GError **error)
{
	if (!job->place.project)
		return run_watched(context, job, scratch, NULL, spec, use, error);

	g_autoptr(Folders) folders = folders_new(context, job);
	g_autoptr(View) view =
		views_are_wanted() ? view_new(context, job, folders, scratch->root) : NULL;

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
