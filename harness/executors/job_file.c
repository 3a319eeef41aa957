#include "executors/job_file.h"

#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "formats/records/manifest_json.h"
#include "formats/records/outcome_json.h"
#include "formats/records/target_file.h"

#define SCHEMA 1
#define SHARE_ADVICE "keep it on a file system that the nodes share, and unchanged during the run"

static const char *const failure_kinds[] = {
	[LASTGOOD_ERROR_INPUT] = "input",
	[LASTGOOD_ERROR_INFRASTRUCTURE] = "infrastructure",
	[LASTGOOD_ERROR_UNAVAILABLE] = "unavailable",
};

static gboolean save(const char *path, const json_t *root, GError **error)
{
	g_autofree char *text = json_to_text(root, JSON_INDENT(2));

	return file_write(path, text, -1, error);
}

static gboolean refuse(const char *path, const char *problem, GError **error)
{
	g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT, "%s: %s", path, problem);
	return FALSE;
}

static json_t *load(const char *path, GError **error)
{
	g_autofree char *text = file_read_text(path, error);
	if (!text)
		return NULL;

	json_error_t problem;
	g_autoptr(json_t) root = json_loads(text, 0, &problem);

	if (root && json_integer_value(json_object_get(root, "schema")) == SCHEMA)
		return g_steal_pointer(&root);
	refuse(path,
	       root ? "its 'schema' is not 1; use one version of lastgood on every machine"
		    : problem.text,
	       error);
	return NULL;
}

static json_t *case_to_json(const Case *subject)
{
	json_t *scripts = json_object();

	for (Script script = SCRIPT_FAILING; script <= SCRIPT_TWIN; script++) {
		if (!subject->scripts[script])
			continue;

		g_autofree char *hash = file_sha256(subject->scripts[script], NULL);

		json_object_set_new(scripts, script_name(script),
				    json_pack("{s:o, s:o}", "path",
					      json_text(subject->scripts[script]), "sha256",
					      json_text(hash)));
	}

	json_t *json = json_object();

	json_object_set_new(json, "name", json_text(subject->name));
	json_object_set_new(json, "pattern", json_text(subject->pattern));
	json_object_set_new(json, "directory", json_text(subject->directory));
	json_object_set_new(json, "command", json_from_strv((const char *const *)subject->command));
	json_object_set_new(json, "scripts", scripts);
	return json;
}

static json_t *manifest_as_json(const Manifest *manifest)
{
	g_autofree char *text = manifest ? manifest_to_text(manifest) : NULL;

	return text ? json_loads(text, 0, NULL) : json_null();
}

gboolean job_file_write(const char *path, const Job *job, GError **error)
{
	const Case *subject = job->subject;
	g_autoptr(Target) target = target_load(subject->target, error);
	if (!target)
		return FALSE;

	/* JSON would replace the bytes, and another command would run. */
	for (char **word = subject->command; word && *word; word++) {
		if (!g_utf8_validate(*word, -1, NULL))
			return refuse("the command", "only UTF-8 can be sent to a node", error);
	}

	g_autoptr(json_t) root = json_pack("{s:i}", "schema", SCHEMA);

	json_object_set_new(root, "case", case_to_json(subject));
	json_object_set_new(root, "script", json_string(script_name(job->script)));
	json_object_set_new(
		root, "target",
		json_pack("{s:o, s:s}", "name", json_text(subject->target), "hash", target->hash));
	json_object_set_new(root, "options",
			    json_pack("{s:f, s:b}", "timeout", job_timeout(job),
				      "without_isolation", job->without_isolation));
	json_object_set_new(root, "live_python", json_text(job->live_python));
	json_object_set_new(root, "manifest", manifest_as_json(job->manifest));
	return save(path, root, error);
}

void job_file_free(JobFile *file)
{
	if (!file)
		return;
	g_clear_pointer(&file->manifest, manifest_unref);
	g_clear_pointer(&file->subject, case_free);
	g_free(file->live_python);
	g_free(file->script_hashes[SCRIPT_FAILING]);
	g_free(file->script_hashes[SCRIPT_TWIN]);
	g_free(file->target_hash);
	g_free(file);
}

static void read_case(JobFile *file, const json_t *json, const char *name, const char *target)
{
	const json_t *command = json_object_get(json, "command");
	Case *subject = case_new(name);

	g_free(subject->target);
	subject->target = g_strdup(target);
	subject->pattern = g_strdup(json_get_text(json, "pattern"));
	subject->directory = g_strdup(json_get_text(json, "directory"));
	if (json_is_string(json_array_get(command, 0)))
		subject->command = json_to_strv(command);
	for (Script script = SCRIPT_FAILING; script <= SCRIPT_TWIN; script++) {
		const json_t *entry =
			json_object_get(json_object_get(json, "scripts"), script_name(script));

		subject->scripts[script] = g_strdup(json_get_text(entry, "path"));
		file->script_hashes[script] = g_strdup(json_get_text(entry, "sha256"));
	}
	file->subject = subject;
	file->job.subject = subject;
}

static gboolean read_environment(JobFile *file, const json_t *root, const char *path,
				 GError **error)
{
	const json_t *manifest = json_object_get(root, "manifest");

	file->live_python = g_strdup(json_get_text(root, "live_python"));
	file->job.live_python = file->live_python;
	if (!json_is_object(manifest))
		return file->live_python || refuse(path, "it has no 'manifest'", error);

	g_autofree char *text = json_to_text(manifest, 0);

	file->manifest = manifest_from_text(text, path, error);
	file->job.manifest = file->manifest;
	return file->manifest != NULL;
}

static gboolean read_job(JobFile *file, json_t *root, const char *path, GError **error)
{
	const char *name = NULL;
	const char *script = NULL;
	const char *target = NULL;
	const char *target_hash = NULL;
	json_error_t problem;

	if (json_unpack_ex(root, &problem, 0, "{s:{s:s}, s:s, s:{s:s, s:s}, s:{s:F, s:b}}", "case",
			   "name", &name, "script", &script, "target", "name", &target, "hash",
			   &target_hash, "options", "timeout", &file->job.timeout,
			   "without_isolation", &file->job.without_isolation) != 0)
		return refuse(path, problem.text, error);

	read_case(file, json_object_get(root, "case"), name, target);
	file->target_hash = g_strdup(target_hash);
	file->job.script = strcmp(script, "twin") == 0 ? SCRIPT_TWIN : SCRIPT_FAILING;
	if (strcmp(script, script_name(file->job.script)) != 0)
		return refuse(path, "its 'script' must be failing or twin", error);
	if (!file->subject->command && !file->subject->scripts[SCRIPT_FAILING])
		return refuse(path, "its case has neither a script nor a command", error);
	if (file->subject->pattern && !pattern_check(file->subject->pattern, error))
		return FALSE;
	return read_environment(file, root, path, error);
}

JobFile *job_file_read(const char *path, GError **error)
{
	g_autoptr(json_t) root = load(path, error);
	g_autoptr(JobFile) file = g_new0(JobFile, 1);

	return root && read_job(file, root, path, error) ? g_steal_pointer(&file) : NULL;
}

gboolean job_file_verify(const JobFile *file, GError **error)
{
	const Case *subject = file->subject;
	const char *script = subject->scripts[file->job.script];
	const char *needed[] = { script, subject->directory, file->live_python };

	for (size_t i = 0; i < G_N_ELEMENTS(needed); i++) {
		if (needed[i] && !g_file_test(needed[i], G_FILE_TEST_EXISTS))
			return refuse(needed[i], "not found; " SHARE_ADVICE, error);
	}

	g_autofree char *hash = script ? file_sha256(script, NULL) : NULL;
	if (script && (!hash || g_strcmp0(hash, file->script_hashes[file->job.script]) != 0))
		return refuse(script, "not the script that was submitted; " SHARE_ADVICE, error);

	g_autoptr(Target) target = target_load(subject->target, error);
	if (!target)
		return FALSE;
	if (strcmp(target->hash, file->target_hash) != 0)
		return refuse(subject->target, "not the target that was submitted; " SHARE_ADVICE,
			      error);
	return TRUE;
}

void job_result_clear(JobResult *result)
{
	g_clear_pointer(&result->outcome, outcome_unref);
	g_clear_error(&result->failure);
}

static json_t *failure_to_json(const GError *failure)
{
	gboolean listed = failure->domain == LASTGOOD_ERROR &&
			  (guint)failure->code < G_N_ELEMENTS(failure_kinds);
	const char *kind = failure_kinds[listed ? failure->code : LASTGOOD_ERROR_INFRASTRUCTURE];

	return json_pack("{s:s, s:o}", "kind", kind, "message", json_text(failure->message));
}

gboolean job_result_write(const char *path, const JobResult *result, GError **error)
{
	g_autoptr(json_t) root = json_pack("{s:i}", "schema", SCHEMA);

	if (result->outcome)
		json_object_set_new(root, "outcome", outcome_to_json(result->outcome));
	else
		json_object_set_new(root, "error", failure_to_json(result->failure));
	return save(path, root, error);
}

gboolean job_result_read(const char *path, JobResult *result, GError **error)
{
	g_autoptr(json_t) root = load(path, error);
	if (!root)
		return FALSE;

	const json_t *failure = json_object_get(root, "error");
	const char *message = json_get_text(failure, "message");

	if (!message) {
		result->outcome = outcome_from_json(json_object_get(root, "outcome"), error);
		return result->outcome != NULL;
	}

	int code = LASTGOOD_ERROR_INFRASTRUCTURE;

	for (int i = 0; i < (int)G_N_ELEMENTS(failure_kinds); i++) {
		if (g_strcmp0(json_get_text(failure, "kind"), failure_kinds[i]) == 0)
			code = i;
	}
	result->failure = g_error_new_literal(LASTGOOD_ERROR, code, message);
	return TRUE;
}
