#include "formats/records/outcome_json.h"

#include "base/error.h"
#include "base/json.h"
#include "formats/outputs/output_file.h"
#include "formats/records/tests_json.h"

static json_t *optional_list(GStrv strings)
{
	return strings ? json_from_strv((const char *const *)strings) : json_null();
}

static json_t *exception_to_json(const Exception *exception)
{
	json_t *frames = json_array();

	for (guint i = 0; i < exception->frames->len; i++) {
		const StackFrame *frame = exception->frames->pdata[i];

		json_array_append_new(frames, json_pack("{s:o, s:i, s:o, s:o}", "file",
							json_text(frame->file), "line", frame->line,
							"function", json_text(frame->function),
							"module", json_text(frame->module)));
	}
	return json_pack("{s:o, s:o, s:b, s:o}", "type", json_text(exception->type), "message",
			 json_text(exception->message), "is_cause", exception->is_cause, "frames",
			 frames);
}

static const struct {
	const char *key;
	glong offset;
} root_texts[] = {
	{ "signature", G_STRUCT_OFFSET(Root, signature) },
	{ "handled", G_STRUCT_OFFSET(Root, handled) },
	{ "user_lines", G_STRUCT_OFFSET(Root, user_lines) },
	{ "importing", G_STRUCT_OFFSET(Root, importing) },
	{ "user_place", G_STRUCT_OFFSET(Root, user_place) },
	{ "user_statement", G_STRUCT_OFFSET(Root, user_statement) },
	{ "package", G_STRUCT_OFFSET(Root, package) },
	{ "function", G_STRUCT_OFFSET(Root, function) },
	{ "statement", G_STRUCT_OFFSET(Root, statement) },
	{ "nearby", G_STRUCT_OFFSET(Root, nearby) },
};

static json_t *roots_to_json(const GPtrArray *roots)
{
	json_t *list = json_array();

	for (guint i = 0; roots && i < roots->len; i++) {
		json_t *json = json_object();

		for (size_t j = 0; j < G_N_ELEMENTS(root_texts); j++) {
			const char *text =
				G_STRUCT_MEMBER(char *, roots->pdata[i], root_texts[j].offset);

			json_object_set_new(json, root_texts[j].key, json_text(text));
		}
		json_array_append_new(list, json);
	}
	return list;
}

static GPtrArray *roots_from_json(const json_t *list)
{
	g_autoptr(GPtrArray) roots = root_list_new();

	for (size_t i = 0; i < json_array_size(list); i++) {
		Root *root = root_list_add(roots);

		for (size_t j = 0; j < G_N_ELEMENTS(root_texts); j++)
			G_STRUCT_MEMBER(char *, root, root_texts[j].offset) =
				g_strdup(json_get_text(json_array_get(list, i), root_texts[j].key));
		if (!root->signature)
			return NULL;
	}
	return roots->len > 0 ? g_steal_pointer(&roots) : NULL;
}

json_t *outcome_failure_to_json(const Outcome *outcome)
{
	if (outcome->status != STATUS_FAIL && !outcome->no_program)
		return json_null();

	json_t *json = json_object();
	json_t *exceptions = json_array();

	for (guint i = 0; outcome->exceptions && i < outcome->exceptions->len; i++)
		json_array_append_new(exceptions, exception_to_json(outcome->exceptions->pdata[i]));
	json_object_set_new(json, "kind", json_string(failure_kind_name(outcome->kind)));
	json_object_set_new(json, "by_pattern", json_boolean(outcome->by_pattern));
	json_object_set_new(json, "in_check", json_boolean(outcome->in_check));
	json_object_set_new(json, "no_program", json_boolean(outcome->no_program));
	json_object_set_new(json, "missing_module", json_text(outcome->missing_module));
	json_set_if_known(json, "unbuilt", outcome->unbuilt);
	json_object_set_new(json, "exceptions", exceptions);
	json_object_set_new(json, "roots", roots_to_json(outcome->roots));
	return json;
}

static void read_exception(GPtrArray *chain, const json_t *json)
{
	const json_t *frames = json_object_get(json, "frames");
	Exception *exception = exception_chain_add(chain, json_get_text(json, "type"),
						   json_get_text(json, "message"));

	exception->is_cause = json_is_true(json_object_get(json, "is_cause"));
	for (size_t i = 0; i < json_array_size(frames); i++) {
		const json_t *item = json_array_get(frames, i);
		const StackFrame frame = {
			.file = (char *)json_get_text(item, "file"),
			.line = (int)json_integer_value(json_object_get(item, "line")),
			.function = (char *)json_get_text(item, "function"),
			.module = (char *)json_get_text(item, "module"),
		};

		if (frame.file)
			exception_add_frame(exception, &frame);
	}
}

void outcome_failure_from_json(Outcome *outcome, const json_t *json)
{
	const json_t *exceptions = json_object_get(json, "exceptions");

	if (!json_is_object(json)) {
		outcome_derive_failure(outcome);
		return;
	}
	outcome->kind = failure_kind_from_name(json_get_text(json, "kind"));
	outcome->by_pattern = json_is_true(json_object_get(json, "by_pattern"));
	outcome->in_check = json_is_true(json_object_get(json, "in_check"));
	outcome->no_program = json_is_true(json_object_get(json, "no_program"));
	outcome->missing_module = g_strdup(json_get_text(json, "missing_module"));
	outcome->unbuilt = g_strdup(json_get_text(json, "unbuilt"));
	outcome->roots = roots_from_json(json_object_get(json, "roots"));
	if (json_array_size(exceptions) > 0)
		outcome->exceptions = exception_chain_new();
	for (size_t i = 0; i < json_array_size(exceptions); i++)
		read_exception(outcome->exceptions, json_array_get(exceptions, i));
}

json_t *outcome_to_json(const Outcome *outcome)
{
	json_t *json = json_object();

	json_object_set_new(json, "status", json_string(status_name(outcome->status)));
	json_object_set_new(json, "started", json_boolean(outcome->started));
	json_object_set_new(json, "signature", json_text(outcome->signature));
	json_object_set_new(json, "reason", json_text(outcome->reason));
	json_object_set_new(json, "exit_status", json_integer(outcome->exit_status));
	json_object_set_new(json, "signal", json_integer(outcome->signal));
	json_object_set_new(json, "seconds", json_real(outcome->seconds));
	json_object_set_new(json, "compiling", json_real(outcome->compiling));
	json_object_set_new(json, "peak_memory", json_integer(outcome->peak_memory));
	json_object_set_new(json, "metric", json_real(outcome->metric));
	json_object_set_new(json, "has_metric", json_boolean(outcome->has_metric));
	json_object_set_new(json, "cold", json_boolean(outcome->cold));
	json_object_set_new(json, "log", json_text(outcome->log));
	json_object_set_new(json, "traceback", optional_list(outcome->traceback));
	json_object_set_new(json, "loaded", optional_list(outcome->loaded));
	json_set_texts_if_known(json, "ran", outcome->ran);
	json_object_set_new(json, "host_hash", json_text(outcome->host_hash));
	json_object_set_new(json, "opened", optional_list(outcome->opened));
	json_object_set_new(json, "written", optional_list(outcome->written));
	json_object_set_new(json, "shared_files", json_boolean(outcome->shared_files));
	json_object_set_new(json, "failure", outcome_failure_to_json(outcome));
	if (outcome->readouts)
		json_object_set_new(json, "outputs", outputs_to_json(outcome->readouts));
	json_object_set_new(json, "tests", tests_to_json(outcome->tests));
	return json;
}

static GStrv get_optional_list(const json_t *json, const char *key)
{
	const json_t *list = json_object_get(json, key);

	return json_is_array(list) ? json_to_strv(list) : NULL;
}

Outcome *outcome_from_json(const json_t *json, GError **error)
{
	Status status;

	if (!status_from_name(json_get_text(json, "status"), &status)) {
		error_refuse(error, "an outcome's 'status' must be pass, fail or untestable");
		return NULL;
	}
	if (status == STATUS_FAIL && !json_get_text(json, "signature")) {
		error_refuse(error, "a failed outcome must have a 'signature'");
		return NULL;
	}

	Outcome *outcome = outcome_new(status);

	outcome->started = !json_is_false(json_object_get(json, "started"));
	outcome->signature = g_strdup(json_get_text(json, "signature"));
	outcome->reason = g_strdup(json_get_text(json, "reason"));
	outcome->exit_status = (int)json_integer_value(json_object_get(json, "exit_status"));
	outcome->signal = (int)json_integer_value(json_object_get(json, "signal"));
	outcome->seconds = json_number_value(json_object_get(json, "seconds"));
	outcome->compiling = json_number_value(json_object_get(json, "compiling"));
	outcome->peak_memory = json_integer_value(json_object_get(json, "peak_memory"));
	outcome->metric = json_number_value(json_object_get(json, "metric"));
	outcome->has_metric =
		outcome->metric > 0 || json_is_true(json_object_get(json, "has_metric"));
	outcome->cold = json_is_true(json_object_get(json, "cold"));
	outcome->log = g_strdup(json_get_text(json, "log"));
	outcome->traceback = get_optional_list(json, "traceback");
	outcome->loaded = get_optional_list(json, "loaded");
	outcome->ran = get_optional_list(json, "ran");
	outcome->host_hash = g_strdup(json_get_text(json, "host_hash"));
	outcome->opened = get_optional_list(json, "opened");
	outcome->written = get_optional_list(json, "written");
	outcome->shared_files = json_is_true(json_object_get(json, "shared_files"));
	outcome_failure_from_json(outcome, json_object_get(json, "failure"));
	outcome->tests = tests_from_json(json_object_get(json, "tests"));
	if (!outputs_from_json(json_object_get(json, "outputs"), &outcome->readouts, error))
		g_clear_pointer(&outcome, outcome_unref);
	return outcome;
}
