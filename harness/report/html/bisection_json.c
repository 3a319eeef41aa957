#include "report/html/bisection_json.h"

#include "base/json.h"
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

static json_t *trial_logs(const GPtrArray *outcomes)
{
	json_t *logs = json_array();

	for (guint i = 0; i < outcomes->len; i++) {
		const Outcome *outcome = outcomes->pdata[i];
		g_autofree char *tail =
			clip_tail(outcome->log, TRIAL_LOG_LINES, TRIAL_LOG_CHARACTERS);

		json_array_append_new(logs, json_text(tail));
	}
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

static gboolean fails_otherwise(const Bisection *bisection, const Outcome *outcome)
{
	if (bisection->verdict != VERDICT_FOUND || !outcome->signature)
		return FALSE;
	for (guint i = 0; i < bisection->causes->len; i++) {
		const Cause *cause = bisection->causes->pdata[i];

		if (signature_matches(cause->signature, outcome->signature))
			return FALSE;
	}
	return TRUE;
}

/* The positions of the trials that failed as no cause does, and so were neither good nor bad. */
static json_t *other_failures(const Bisection *bisection)
{
	json_t *positions = json_array();

	for (guint i = 0; i < bisection->trials->len; i++) {
		if (fails_otherwise(bisection,
				    ((const Trial *)bisection->trials->pdata[i])->outcome))
			json_array_append_new(positions, json_integer(i));
	}
	return positions;
}

json_t *page_bisection_part(const Bisection *bisection, const BisectionRecord *record,
			    Catalogue *catalogue)
{
	json_t *part = json_pack("{s:o}", "result", bisection_to_json(bisection));

	put_text(part, "pin", phrase_commands(bisection->pins, FALSE));
	put_text(part, "pin_caption", bisection_pin_caption(bisection));
	put_text(part, "bug_report", bug_report_render(bisection, record, NULL));
	json_object_set_new(part, "other_failures", other_failures(bisection));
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

json_t *page_bisection_entry(const PageBisection *entry)
{
	const Bisection *bisection = entry->result;
	json_t *json = json_object();

	json_object_set_new(json, "id", json_integer(bisection->id));
	json_object_set_new(json, "started", json_integer(entry->started));
	json_object_set_new(json, "superseded", json_boolean(entry->superseded));
	json_object_set_new(json, "runs", json_integer(bisection->runs));
	json_object_set_new(json, "tone", json_text(bisection_tone(bisection)));
	json_object_set_new(json, "case", json_text(bisection->case_name));
	json_object_set_new(json, "target", json_text(bisection->target));
	json_object_set_new(json, "target_title", json_text(bisection->target_title));
	json_object_set_new(json, "culprits", culprit_names(bisection));
	put_text(json, "headline", bisection_headline(bisection));
	return json;
}
