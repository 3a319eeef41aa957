#include "workflow/bundle/case.h"

#include "base/error.h"
#include "base/file.h"
#include "base/secrets.h"
#include "base/shell_word.h"
#include "formats/notebook/script_file.h"
#include "formats/records/job_json.h"
#include "formats/records/recipe.h"
#include "run/files/sources.h"
#include "run/job_inputs.h"
#include "workflow/bisect/bisect.h"
#include "workflow/case/inputs.h"

/* Of its scripts as they are on disk now. */
static char *fingerprint(const Case *subject)
{
	const char *twin = subject->scripts[SCRIPT_TWIN];
	g_autofree char *twin_hash = twin ? file_sha256(twin, NULL) : NULL;
	Case bare = *subject;

	bare.hash = twin_hash ? twin_hash : "";
	return case_inputs_hash(&bare);
}

gboolean bundle_case_note(const Journal *journal, const Case *subject, const Job *job,
			  double timeout, GError **error)
{
	g_autoptr(GPtrArray) none = g_ptr_array_new();
	g_autofree char *here = g_get_current_dir();
	const char *const *typed = (const char *const *)subject->command;
	g_auto(GStrv) command = typed ? secrets_hide_words(typed) : NULL;
	gboolean masked = typed && !g_strv_equal(typed, (const char *const *)command);
	Case noted = *subject;

	noted.command = command;
	noted.timeout = timeout > 0 ? timeout : subject->timeout;
	noted.boundaries = none;

	g_autofree char *scripts = fingerprint(&noted);
	g_autoptr(json_t) answer =
		json_pack("{s:o, s:s, s:b}", "recipe", recipe_from_case(&noted, here), "scripts",
			  scripts, "masked", masked);

	for (Script script = SCRIPT_FAILING; script <= SCRIPT_TWIN; script++) {
		g_autofree char *text = script_read_masked(subject, script);

		json_object_set_new(answer, script_name(script), json_text(text));
	}
	if (job) {
		json_object_set_new(answer, "files", job_files_to_json(job->files));
		json_object_set_new(answer, "target_files", job_files_to_json(job->target_files));
	}
	return journal_put_case(journal, answer, error);
}

/* A bisection of an earlier release noted no files, and is taken at its word. */
static char *find_difference(json_t *noted, GTree *files, gboolean with_new_code)
{
	const char *name;
	json_t *identity;

	json_object_foreach (noted, name, identity) {
		const char *now = g_tree_lookup(files, name);

		if (now ? g_strcmp0(now, json_string_value(identity)) != 0 : source_is_code(name))
			return g_strdup(name);
	}
	for (GTreeNode *file = g_tree_node_first(files); noted && with_new_code && file;
	     file = g_tree_node_next(file)) {
		if (source_is_code(g_tree_node_key(file)) &&
		    !json_object_get(noted, g_tree_node_key(file)))
			return g_strdup(g_tree_node_key(file));
	}
	return NULL;
}

gboolean bundle_case_find_edit(const Journal *journal, const Job *job, gboolean with_new_code,
			       char **edited, GError **error)
{
	g_autoptr(json_t) answer = NULL;

	if (!journal_get_case(journal, &answer, error))
		return FALSE;
	*edited = find_difference(json_object_get(answer, "files"), job->files, with_new_code);
	if (!*edited)
		*edited = find_difference(json_object_get(answer, "target_files"),
					  job->target_files, with_new_code);
	return TRUE;
}

/* The project's settings do not go into a bundle, and are where the user writes the pin. */
static gboolean check_unedited(json_t *answer, const Case *subject, GError **error)
{
	g_autoptr(Job) job = job_outline(subject, &(Target){ 0 }, SCRIPT_FAILING);
	json_t *files = json_object_get(answer, "files");
	g_autofree char *path = NULL;

	json_object_del(files, "pyproject.toml");
	json_object_del(files, "setup.cfg");
	job->place.project = realpath(".", NULL);
	if (!job_files_from_json(job->files, files, error) ||
	    !job_files_from_json(job->target_files,
				 job->place.target_folder ? json_object_get(answer, "target_files")
							  : NULL,
				 error))
		return FALSE;
	if (!sources_compare(job, job->files, job->place.folder, TRUE, G_MAXINT64, &path) &&
	    !sources_compare(job, job->target_files, job->place.target_folder, TRUE, G_MAXINT64,
			     &path))
		return TRUE;
	return error_refuse(
		error,
		"%s was changed or removed since, so the result may not hold for it; put it "
		"back, or bisect again",
		path);
}

Case *bundle_case_recall(const Journal *journal, GPtrArray *notes, GError **error)
{
	g_autofree char *here = g_get_current_dir();
	g_autoptr(json_t) answer = NULL;

	if (!journal_get_case(journal, &answer, error))
		return NULL;

	g_autoptr(Case) subject =
		recipe_to_case(json_object_get(answer, "recipe"), here, FALSE, NULL);
	if (!subject || (subject->command && g_str_equal(subject->name, UNNAMED_CASE))) {
		error_refuse(error, "it names no case, so there is nothing to replay; `lastgood "
				    "export trial:N` hands on one of its environments");
		return NULL;
	}

	g_autofree char *scripts = fingerprint(subject);
	if (g_strcmp0(scripts, json_get_text(answer, "scripts")) != 0) {
		error_refuse(error,
			     "a script of '%s' was changed or removed since, so the result may not "
			     "hold for it; put it back, or bisect again",
			     subject->name);
		return NULL;
	}
	if (!check_unedited(answer, subject, error))
		return NULL;
	if (json_is_true(json_object_get(answer, "masked")))
		g_ptr_array_add(notes, g_strdup("a credential was taken out of the command, which "
						"may not run without it"));
	return g_steal_pointer(&subject);
}

gboolean bundle_case_recall_texts(const Journal *journal, BisectionRecord *record, GError **error)
{
	g_autoptr(json_t) answer = NULL;

	if (!journal_get_case(journal, &answer, error))
		return FALSE;

	/* An earlier release noted only a hash, so the files serve while they still match it. */
	gboolean has_texts = json_object_get(answer, script_name(SCRIPT_FAILING)) != NULL;
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(Case) unedited = has_texts ? NULL : bundle_case_recall(journal, notes, NULL);
	g_auto(GStrv) command =
		json_to_strv(json_object_get(json_object_get(answer, "recipe"), "command"));

	record->command = *command ? shell_words_join(command) : NULL;
	for (Script script = SCRIPT_FAILING; script <= SCRIPT_TWIN; script++)
		record->scripts[script] =
			unedited ? script_read_masked(unedited, script)
				 : g_strdup(json_get_text(answer, script_name(script)));
	return TRUE;
}
