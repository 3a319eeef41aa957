#include "formats/records/outcome_json.h"

#include "base/error.h"
#include "base/json.h"

static json_t *optional_list(GStrv strings)
{
	return strings ? json_from_strv((const char *const *)strings) : json_null();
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
	json_object_set_new(json, "peak_memory", json_integer(outcome->peak_memory));
	json_object_set_new(json, "metric", json_real(outcome->metric));
	json_object_set_new(json, "cold", json_boolean(outcome->cold));
	json_object_set_new(json, "log", json_text(outcome->log));
	json_object_set_new(json, "traceback", optional_list(outcome->traceback));
	json_object_set_new(json, "loaded", optional_list(outcome->loaded));
	json_object_set_new(json, "host_hash", json_text(outcome->host_hash));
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
		g_set_error_literal(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
				    "an outcome's 'status' must be pass, fail or untestable");
		return NULL;
	}
	if (status == STATUS_FAIL && !json_get_text(json, "signature")) {
		g_set_error_literal(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
				    "a failed outcome must have a 'signature'");
		return NULL;
	}

	Outcome *outcome = outcome_new(status);

	outcome->started = !json_is_false(json_object_get(json, "started"));
	outcome->signature = g_strdup(json_get_text(json, "signature"));
	outcome->reason = g_strdup(json_get_text(json, "reason"));
	outcome->exit_status = (int)json_integer_value(json_object_get(json, "exit_status"));
	outcome->signal = (int)json_integer_value(json_object_get(json, "signal"));
	outcome->seconds = json_number_value(json_object_get(json, "seconds"));
	outcome->peak_memory = json_integer_value(json_object_get(json, "peak_memory"));
	outcome->metric = json_number_value(json_object_get(json, "metric"));
	outcome->cold = json_is_true(json_object_get(json, "cold"));
	outcome->log = g_strdup(json_get_text(json, "log"));
	outcome->traceback = get_optional_list(json, "traceback");
	outcome->loaded = get_optional_list(json, "loaded");
	outcome->host_hash = g_strdup(json_get_text(json, "host_hash"));
	return outcome;
}
