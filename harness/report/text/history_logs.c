#include "base/json.h"
#include "report/clip.h"
#include "report/history.h"
#include "report/text/table.h"

static const Style status_styles[] = {
	[STATUS_PASS] = STYLE_GOOD,
	[STATUS_FAIL] = STYLE_BAD,
	[STATUS_UNTESTABLE] = STYLE_WARNING,
};

static char *describe_outcome(const Outcome *outcome)
{
	const char *detail = outcome->reason ? outcome->reason : outcome->signature;

	return g_strconcat(status_name(outcome->status), detail ? ": " : NULL, detail, NULL);
}

char *trials_to_text(const Bisection *bisection, gboolean colour)
{
	static const char *const headings[] = { "trial",  "purpose", "environment",
						"script", "result",  NULL };
	Table *table = table_new(headings, TABLE_USUAL_GAP);

	for (guint i = 0; i < bisection->trials->len; i++) {
		const Trial *trial = bisection->trials->pdata[i];
		g_autofree char *id = g_strdup_printf("trial:%u", trial->environment);
		g_autofree char *outcome = describe_outcome(trial->outcome);
		g_autofree char *result =
			g_strconcat(trial->taken_back ? "(discarded) " : "", outcome, NULL);

		table_add(table, STYLE_PLAIN, id);
		table_add(table, STYLE_DIM, purpose_name(trial->purpose));
		table_add(table, STYLE_PLAIN, trial->label);
		table_add(table, STYLE_PLAIN, script_name(trial->script));
		table_add(table, status_styles[trial->outcome->status], result);
	}
	return table_finish(table, colour);
}

static void log_free(Log *log)
{
	g_free(log->id);
	g_free(log->name);
	g_free(log->environment);
	g_free(log->target);
	outcome_unref(log->outcome);
	g_free(log);
}

GPtrArray *logs_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)log_free);
}

Log *log_add(GPtrArray *logs, const Entry *entry, Script script, const Outcome *outcome)
{
	Log *log = g_new0(Log, 1);

	log->id = entry_id(entry->kind, entry->number);
	log->script = script;
	log->outcome = outcome_ref(outcome);
	g_ptr_array_add(logs, log);
	return log;
}

static json_t *log_to_json(const Log *log)
{
	json_t *json = json_object();

	json_object_set_new(json, "id", json_text(log->id));
	json_object_set_new(json, "case", json_text(log->name));
	json_object_set_new(json, "environment", json_text(log->environment));
	json_object_set_new(json, "target", json_text(log->target));
	json_object_set_new(json, "script", json_text(script_name(log->script)));
	json_object_set_new(json, "status", json_text(status_name(log->outcome->status)));
	json_object_set_new(json, "signature", json_text(log->outcome->signature));
	json_object_set_new(json, "reason", json_text(log->outcome->reason));
	json_object_set_new(json, "seconds", json_real(log->outcome->seconds));
	json_object_set_new(json, "log", json_text(log->outcome->log));
	return json;
}

json_t *logs_to_json(const GPtrArray *logs)
{
	json_t *list = json_array();

	for (guint i = 0; i < logs->len; i++)
		json_array_append_new(list, log_to_json(logs->pdata[i]));
	return json_pack("{s:i, s:o}", "schema", 1, "logs", list);
}

static void append_log(GString *out, gboolean colour, const Log *log)
{
	g_autofree char *result = describe_outcome(log->outcome);
	g_autofree char *text = clip_log(log->outcome->log);

	style_append(out, colour, STYLE_BOLD, "==> %s, %s%s in %s", log->id,
		     log->name ? log->name : "the case",
		     log->script == SCRIPT_TWIN ? " (twin)" : "", log->environment);
	if (log->target)
		style_append(out, colour, STYLE_BOLD, ", on %s", log->target);
	style_append(out, colour, status_styles[log->outcome->status], ": %s", result);
	g_string_append_printf(out, "\n%s%s", text, *text ? "\n" : "");
}

char *logs_to_text(const GPtrArray *logs, gboolean colour)
{
	GString *out = g_string_new(NULL);

	for (guint i = 0; i < logs->len; i++) {
		if (i > 0)
			g_string_append_c(out, '\n');
		append_log(out, colour, logs->pdata[i]);
	}
	return g_string_free(out, FALSE);
}
