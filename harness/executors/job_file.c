#include "executors/job_file.h"

#include "base/error.h"
#include "base/file.h"
#include "base/json.h"
#include "formats/records/job_json.h"
#include "formats/records/outcome_json.h"

#define SCHEMA 2
#define OTHER_SCHEMA "it has another 'schema'; use one version of lastgood on every machine"

static const char *const failure_kinds[] = {
	[LASTGOOD_ERROR_INPUT] = "input",
	[LASTGOOD_ERROR_INFRASTRUCTURE] = "infrastructure",
	[LASTGOOD_ERROR_UNAVAILABLE] = "unavailable",
	[LASTGOOD_ERROR_CANCELLED] = "cancelled",
};

static gboolean save(const char *path, const json_t *root, GError **error)
{
	g_autofree char *text = json_to_text(root, JSON_INDENT(2));

	return file_write(path, text, -1, error);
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
	error_refuse(error, "%s: %s", path, root ? OTHER_SCHEMA : problem.text);
	return NULL;
}

gboolean job_file_write(const char *path, const Job *job, GError **error)
{
	g_autoptr(json_t) root = job_to_json(job, error);
	if (!root)
		return FALSE;

	json_object_set_new(root, "schema", json_integer(SCHEMA));
	return save(path, root, error);
}

Job *job_file_read(const char *path, GError **error)
{
	g_autoptr(json_t) root = load(path, error);
	Job *job = root ? job_from_json(root, error) : NULL;

	if (root && !job)
		g_prefix_error(error, "%s: ", path);
	return job;
}

void job_result_clear(JobResult *result)
{
	g_clear_pointer(&result->outcome, outcome_unref);
	g_clear_error(&result->failure);
}

json_t *failure_to_json(const GError *failure)
{
	gboolean listed = failure->domain == LASTGOOD_ERROR &&
			  (guint)failure->code < G_N_ELEMENTS(failure_kinds);
	const char *kind = failure_kinds[listed ? failure->code : LASTGOOD_ERROR_INFRASTRUCTURE];

	return json_pack("{s:s, s:o}", "kind", kind, "message", json_text(failure->message));
}

GError *failure_from_json(const json_t *json)
{
	const char *message = json_get_text(json, "message");
	int code = LASTGOOD_ERROR_INFRASTRUCTURE;

	for (int i = 0; i < (int)G_N_ELEMENTS(failure_kinds); i++) {
		if (g_strcmp0(json_get_text(json, "kind"), failure_kinds[i]) == 0)
			code = i;
	}
	return g_error_new_literal(LASTGOOD_ERROR, code, message ? message : "no reason was given");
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

	if (json_get_text(failure, "message")) {
		result->failure = failure_from_json(failure);
		return TRUE;
	}
	result->outcome = outcome_from_json(json_object_get(root, "outcome"), error);
	return result->outcome != NULL;
}
