#include "report/html/data.h"

#include "base/file.h"
#include "base/json.h"
#include "model/same_failure.h"
#include "model/signature.h"
#include "report/ci/bug_report.h"
#include "report/clip.h"
#include "report/culprits.h"
#include "report/json/bisection.h"
#include "report/phrase.h"

enum {
	TRIAL_LOG_LINES = 120,
	TRIAL_LOG_CHARACTERS = 10000,
};

/* Takes the text, which may be NULL. */
static void put_text(json_t *object, const char *key, char *text)
{
	json_object_set_new(object, key, json_text(text));
	g_free(text);
}

static json_t *trial_log(const Outcome *outcome)
{
	g_autofree char *whole = clip_log(outcome->log);
	g_autofree char *tail = clip_tail(outcome->log, TRIAL_LOG_LINES, TRIAL_LOG_CHARACTERS);

	return json_pack("{s:o, s:b, s:b, s:I}", "log", json_text(tail), "clipped",
			 strcmp(whole, tail) != 0, "started", outcome->started, "kib",
			 (json_int_t)outcome->peak_memory / 1024);
}

static json_t *trial_logs(const GPtrArray *outcomes)
{
	json_t *logs = json_array();

	for (guint i = 0; i < outcomes->len; i++)
		json_array_append_new(logs, trial_log(outcomes->pdata[i]));
	return logs;
}

/* By the key of each trial's manifest, which joins the catalogue. The record may lack some. */
static json_t *gather_trials(const Bisection *bisection, const BisectionRecord *record,
			     Catalogue *catalogue)
{
	json_t *logs = json_object();

	for (guint i = 0; i < bisection->trials->len; i++) {
		guint number = ((const Trial *)bisection->trials->pdata[i])->environment;
		g_autofree char *key =
			g_strdup_printf("%" G_GINT64_FORMAT ".%u", bisection->id, number);
		const TrialRecord *trial = bisection_record_trial(record, number);

		if (!trial || json_object_get(logs, key))
			continue;
		catalogue_add(catalogue, key, trial->manifest);
		json_object_set_new(logs, key,
				    json_pack("{s:o, s:o}", script_name(SCRIPT_FAILING),
					      trial_logs(trial->outcomes[SCRIPT_FAILING]),
					      script_name(SCRIPT_TWIN),
					      trial_logs(trial->outcomes[SCRIPT_TWIN])));
	}
	return logs;
}

/* The whole outcome behind a signature, which the stored result has only in brief; or NULL. */
static const Outcome *find_failure(const BisectionRecord *record, guint environment,
				   const char *signature)
{
	const TrialRecord *trial = bisection_record_trial(record, environment);

	for (guint i = 0; trial && i < trial->outcomes[SCRIPT_FAILING]->len; i++) {
		const Outcome *outcome = trial->outcomes[SCRIPT_FAILING]->pdata[i];

		if (g_strcmp0(outcome->signature, signature) == 0)
			return outcome;
	}
	return NULL;
}

static gboolean shows_cause(const BisectionRecord *record, const Trial *trial, const Cause *cause)
{
	const char *signature = trial->outcome->signature;
	const Blame *blame = cause->blames->len > 0 ? cause->blames->pdata[0] : NULL;
	const Outcome *own = find_failure(record, trial->environment, signature);
	const Outcome *blamed =
		blame ? find_failure(record, blame->bad.environment, cause->signature) : NULL;

	return own && blamed ? same_failure(own, blamed)
			     : signature_matches(cause->signature, signature);
}

static gboolean fails_otherwise(const Bisection *bisection, const BisectionRecord *record,
				const Trial *trial)
{
	if (bisection->verdict != VERDICT_FOUND || !trial->outcome->signature)
		return FALSE;
	for (guint i = 0; i < bisection->causes->len; i++) {
		if (shows_cause(record, trial, bisection->causes->pdata[i]))
			return FALSE;
	}
	return TRUE;
}

/* The positions of the trials that failed as no cause does, and so were neither good nor bad. */
static json_t *other_failures(const Bisection *bisection, const BisectionRecord *record)
{
	json_t *positions = json_array();

	for (guint i = 0; i < bisection->trials->len; i++) {
		if (fails_otherwise(bisection, record, bisection->trials->pdata[i]))
			json_array_append_new(positions, json_integer(i));
	}
	return positions;
}

/* All that its own view shows. The manifests of its trials join the catalogue. */
static json_t *bisection_part(const Bisection *bisection, const BisectionRecord *record,
			      Catalogue *catalogue)
{
	json_t *part = json_pack("{s:o}", "result", bisection_to_json(bisection));

	put_text(part, "pin", phrase_commands(bisection->pins, bisection->pip_options));
	put_text(part, "pin_caption", bisection_pin_caption(bisection));
	if (bisection->causes->len > 0)
		json_object_set_new(part, "no_pin", json_string(WHY_NO_PIN));
	put_text(part, "bug_report", bug_report_render(bisection, record, NULL));
	json_object_set_new(part, "other_failures", other_failures(bisection, record));
	json_object_set_new(part, "logs", gather_trials(bisection, record, catalogue));
	return part;
}

static json_t *culprit_names(const Bisection *bisection)
{
	g_autoptr(GPtrArray) culprits = culprits_of_bisection(bisection);
	json_t *names = json_array();

	for (guint i = 0; i < culprits->len; i++)
		json_array_append_new(names, json_text(change_subject(culprits->pdata[i])->name));
	return names;
}

/* What a list of them shows. */
static json_t *bisection_entry(const PageBisection *entry)
{
	const Bisection *bisection = entry->result;
	json_t *json = json_object();

	json_object_set_new(json, "id", json_integer(bisection->id));
	json_object_set_new(json, "started", json_integer(entry->started));
	json_object_set_new(json, "superseded", json_boolean(entry->superseded));
	json_object_set_new(json, "runs", json_integer(bisection->runs));
	json_object_set_new(json, "tone", json_text(bisection_tone(bisection)));
	json_object_set_new(json, "case", json_text(bisection->case_name));
	json_object_set_new(json, "bad", json_text(bisection->bad_label));
	json_object_set_new(json, "target", json_text(bisection->target));
	json_object_set_new(json, "target_title", json_text(bisection->target_title));
	json_object_set_new(json, "culprits", culprit_names(bisection));
	put_text(json, "headline", bisection_headline(bisection));
	return json;
}

/* A part in a file is a script, since a browser runs scripts from file:// but fetches nothing. */
static gboolean put_part(PageWriter *writer, const char *name, const char *json, GError **error)
{
	if (!writer->folder) {
		html_add_data(writer->html, name, json);
		return TRUE;
	}

	g_autofree char *path = g_strconcat(writer->folder, "/", name, ".js", NULL);
	g_autofree char *script = g_strconcat("lastgoodPart(\"", name, "\",", json, ");\n", NULL);

	return file_write(path, script, -1, error);
}

gboolean page_put_tables(PageWriter *writer, const char *kind, gint64 number, const char *tables,
			 GError **error)
{
	g_autofree char *name = g_strdup_printf("%s-%" G_GINT64_FORMAT, kind, number);
	g_autofree char *json = g_strconcat("{", tables, "}", NULL);

	return put_part(writer, name, json, error);
}

gboolean page_put_bisection(PageWriter *writer, const Bisection *bisection,
			    const BisectionRecord *record, GError **error)
{
	g_autofree char *name = g_strdup_printf("bisection-%" G_GINT64_FORMAT, bisection->id);
	g_autoptr(json_t) part = bisection_part(bisection, record, writer->catalogue);
	g_autofree char *json = json_to_text(part, JSON_COMPACT);

	return put_part(writer, name, json, error);
}

gboolean page_put_known(PageWriter *writer, const json_t *known, GError **error)
{
	g_autofree char *json = json_to_text(known, JSON_COMPACT);

	writer->has_known = json_array_size(json_object_get(known, "frameworks")) > 0;
	return !writer->has_known || put_part(writer, "known", json, error);
}

gboolean page_put_environments(PageWriter *writer, const char *tables, GError **error)
{
	g_autoptr(GString) json = g_string_new(NULL);

	g_string_printf(json, "{%s,\"catalogue\":", tables);
	catalogue_append_json(writer->catalogue, json);
	g_string_append_c(json, '}');
	return put_part(writer, "environments", json->str, error);
}

void page_put_index(PageWriter *writer, const char *tables, const GPtrArray *bisections)
{
	g_autoptr(json_t) entries = json_array();

	for (guint i = 0; i < bisections->len; i++)
		json_array_append_new(entries, bisection_entry(bisections->pdata[i]));

	g_autofree char *list = json_to_text(entries, JSON_COMPACT);
	g_autofree char *json = g_strdup_printf("{%s,\"bisections\":%s,\"has_known\":%s,\"folder\":"
						"\"%s\",\"written\":%" G_GINT64_FORMAT "}",
						tables, list, writer->has_known ? "true" : "false",
						PAGE_PARTS_FOLDER, writer->written);

	html_add_data(writer->html, "index", json);
}
