#include "run/job_inputs.h"

#include "base/error.h"
#include "base/file.h"
#include "base/walk.h"
#include "formats/records/target_file.h"

#define SHARE_ADVICE "keep it on a file system that the nodes share, and unchanged during the run"

typedef struct {
	GTree *files;
	const char *folder;
} Listing;

/* Leaves out what is not a file that can be read. */
static void add_file(const Listing *listing, const char *name)
{
	g_autofree char *path = g_canonicalize_filename(name, listing->folder);
	const char *relative = path_below(path, listing->folder);
	char *hash = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_sha256(path, NULL) : NULL;

	if (hash)
		g_tree_insert(listing->files, g_strdup(relative ? relative : name), hash);
}

/* Passes over what tools keep in a folder, and over logs, which grow while the job waits. */
static gboolean visit(const char *path, const struct stat *status, void *data)
{
	const Listing *listing = data;
	g_autofree char *name = g_path_get_basename(path);

	if (S_ISDIR(status->st_mode)) {
		g_autofree char *venv = g_build_filename(listing->folder, path, "pyvenv.cfg", NULL);

		return name[0] != '.' && strcmp(name, "__pycache__") != 0 &&
		       !g_file_test(venv, G_FILE_TEST_EXISTS);
	}
	if (!g_str_has_suffix(name, ".log") && !g_str_has_suffix(name, ".out"))
		add_file(listing, path);
	return FALSE;
}

static void remove_file(const Listing *listing, const char *path)
{
	const char *relative = path ? path_below(path, listing->folder) : NULL;

	if (relative)
		g_tree_remove(listing->files, relative);
}

/* case.json and the boundaries describe the case. What of them decides a run is in the job. */
static void add_case_folder(Listing *listing, const Case *subject)
{
	walk_tree(listing->folder, visit, listing);
	g_tree_remove(listing->files, "case.json");
	for (guint i = 0; i < subject->boundaries->len; i++) {
		const Boundary *boundary = subject->boundaries->pdata[i];

		remove_file(listing, boundary->passes);
		remove_file(listing, boundary->fails);
	}
}

static void set_script(Job *job, const Case *subject, Script script)
{
	job->script = g_path_get_basename(subject->scripts[script]);
	job->place.folder = g_path_get_dirname(subject->scripts[script]);

	Listing listing = { job->files, job->place.folder };

	if (subject->folder)
		add_case_folder(&listing, subject);
	add_file(&listing, job->script);
}

static void set_command(Job *job, const Case *subject)
{
	job->command = g_strdupv(subject->command);
	job->place.folder = subject->directory ? g_strdup(subject->directory) : g_get_current_dir();
	for (char **word = job->command; *word; word++) {
		if (word_names_script(*word))
			add_file(&(Listing){ job->files, job->place.folder }, *word);
	}
}

Job *job_from_case(const Case *subject, const Target *target, Script script)
{
	Job *job = job_new(subject->name);

	job->pattern = g_strdup(subject->pattern);
	job->target = g_strdup(target->name);
	job->target_hash = g_strdup(target->hash);
	job->place.directory = g_strdup(subject->directory);
	if (subject->timeout > 0)
		job->timeout = subject->timeout;
	if (subject->command)
		set_command(job, subject);
	else
		set_script(job, subject, script);
	if (strchr(subject->target, '/')) {
		job->place.target_folder = g_canonicalize_filename(subject->target, NULL);
		walk_tree(job->place.target_folder, visit,
			  &(Listing){ job->target_files, job->place.target_folder });
	}
	return job;
}

Target *job_load_target(const Job *job, GError **error)
{
	return target_load(job->place.target_folder ? job->place.target_folder : job->target,
			   error);
}

static gboolean refuse(const char *path, const char *problem, GError **error)
{
	g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT, "%s: %s; " SHARE_ADVICE, path,
		    problem);
	return FALSE;
}

static gboolean verify_files(GTree *files, const char *folder, const char *script, GError **error)
{
	for (GTreeNode *file = g_tree_node_first(files); file; file = g_tree_node_next(file)) {
		const char *name = g_tree_node_key(file);
		g_autofree char *path = g_canonicalize_filename(name, folder);
		g_autofree char *hash = file_sha256(path, NULL);

		if (!hash)
			return refuse(path, "not found", error);
		if (strcmp(hash, g_tree_node_value(file)) == 0)
			continue;
		if (g_strcmp0(name, script) == 0)
			return refuse(path, "not the script that was submitted", error);
		return refuse(path, "not the file that was submitted", error);
	}
	return TRUE;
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
	if (!verify_files(job->files, place->folder, job->script, error) ||
	    !verify_files(job->target_files, place->target_folder, NULL, error))
		return FALSE;

	g_autoptr(Target) target = job_load_target(job, error);
	if (!target)
		return FALSE;
	return strcmp(target->hash, job->target_hash) == 0 ||
	       refuse(job->target, "not the target that was submitted", error);
}
