#include "run/job_inputs.h"

#include "base/error.h"
#include "base/file.h"
#include "formats/records/target_file.h"
#include "run/files/sources.h"

#define SHARE_ADVICE "keep it on a file system that the nodes share, and unchanged during the run"

Job *job_outline(const Case *subject, const Target *target, Script script)
{
	Job *job = job_new(subject->name);

	job->pattern = g_strdup(subject->pattern);
	job->devices = subject->devices;
	job->target = g_strdup(target->name);
	job->target_hash = g_strdup(target->hash);
	job->place.directory = g_strdup(subject->directory);
	if (subject->timeout > 0)
		job->timeout = subject->timeout;
	if (subject->command) {
		job->command = g_strdupv(subject->command);
		job->place.folder =
			subject->directory ? g_strdup(subject->directory) : g_get_current_dir();
	} else {
		job->script = g_path_get_basename(subject->scripts[script]);
		job->place.folder = g_path_get_dirname(subject->scripts[script]);
	}
	if (strchr(subject->target, '/'))
		job->place.target_folder = g_canonicalize_filename(subject->target, NULL);
	return job;
}

static void remove_file(Job *job, const char *path)
{
	const char *relative = path ? path_below(path, job->place.folder) : NULL;

	if (relative)
		g_tree_remove(job->files, relative);
}

gboolean job_list_files(Job *job, const Case *subject)
{
	gboolean complete = sources_list(job);

	/*
	 * case.json and the boundaries are not inputs: the settings that affect a run are in the
	 * job.
	 */
	if (subject->folder)
		g_tree_remove(job->files, "case.json");
	for (guint i = 0; i < subject->boundaries->len; i++) {
		const Boundary *boundary = subject->boundaries->pdata[i];

		remove_file(job, boundary->passes);
		remove_file(job, boundary->fails);
	}
	return complete;
}

Target *job_load_target(const Job *job, GError **error)
{
	return target_load(job->place.target_folder ? job->place.target_folder : job->target,
			   error);
}

static gboolean refuse(const char *path, const char *problem, GError **error)
{
	return error_refuse(error, "%s: %s; " SHARE_ADVICE, path, problem);
}

static SourceState compare_code(const Job *job, gint64 since, char **path)
{
	SourceState state = sources_compare(job, job->files, job->place.folder, FALSE, since, path);

	return state != SOURCE_SAME ? state
				    : sources_compare(job, job->target_files,
						      job->place.target_folder, FALSE, since, path);
}

gboolean job_check_unedited(const Job *job, gint64 started, GError **error)
{
	g_autofree char *path = NULL;
	SourceState state = compare_code(job, started, &path);

	if (state == SOURCE_REWRITTEN)
		error_infrastructure(error,
				     "%s was saved while %s ran, so lastgood cannot tell which "
				     "version of the file ran; try again",
				     path, job->name);
	else if (state != SOURCE_SAME)
		error_refuse(error,
			     "%s was %s after lastgood started, so later runs would test different "
			     "code; undo the change and run the command again (add --resume for a "
			     "bisection), or start over. If the file is meant to change, pass it "
			     "to --share",
			     path, state == SOURCE_EDITED ? "edited" : "removed");
	return state == SOURCE_SAME;
}

static gboolean verify_code(const Job *job, const char *script, GError **error)
{
	g_autofree char *path = NULL;
	SourceState state = compare_code(job, G_MAXINT64, &path);

	if (state == SOURCE_SAME)
		return TRUE;
	if (state == SOURCE_MISSING)
		return refuse(path, "not found", error);
	if (g_strcmp0(path, script) == 0)
		return refuse(path, "not the script that was submitted", error);
	return refuse(path, "not the file that was submitted", error);
}

gboolean job_verify(const Job *job, GError **error)
{
	const JobPlace *place = &job->place;
	g_autofree char *script = job_script_path(job);
	const char *needed[] = { script, place->directory, place->live_python };

	for (size_t i = 0; i < G_N_ELEMENTS(needed); i++) {
		if (needed[i] && !g_file_test(needed[i], G_FILE_TEST_EXISTS))
			return refuse(needed[i], "not found", error);
	}
	if (!verify_code(job, script, error))
		return FALSE;

	g_autoptr(Target) target = job_load_target(job, error);
	if (!target)
		return FALSE;
	return strcmp(target->hash, job->target_hash) == 0 ||
	       refuse(job->target, "not the target that was submitted", error);
}
