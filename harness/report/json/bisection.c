#include "report/json/bisection.h"

#include "base/json.h"
#include "report/json/diff.h"
#include "report/json/measurement.h"
#include "report/json/sequels.h"
#include "report/notes.h"

#include <math.h>

typedef json_t *(*Converter)(const void *element);

static json_t *list_of(const GPtrArray *elements, Converter convert)
{
	json_t *list = json_array();

	for (guint i = 0; i < elements->len; i++)
		json_array_append_new(list, convert(elements->pdata[i]));
	return list;
}

static void put(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, value);
}

/* Down, so that a confidence never reads as certainty. */
static json_t *rounded(double value, double scale)
{
	return json_real(floor(value * scale) / scale);
}

static json_t *mark_json(const void *element)
{
	const ReleaseMark *mark = element;

	return json_pack("{s:o, s:s, s:b, s:o}", "version", json_text(mark->version), "state",
			 release_state_name(mark->state), "yanked", mark->yanked, "reason",
			 json_text(mark->reason));
}

static json_t *witness_json(Witness witness)
{
	return json_pack("{s:i, s:i, s:i}", "environment", witness.environment, "runs",
			 witness.runs, "failures", witness.failures);
}

static json_t *blame_json(const Blame *blame, gboolean is_fix)
{
	const Change *change = blame->change;
	json_t *json = json_object();

	put(json, "kind", json_string(kind_name(change_subject(change)->kind)));
	put(json, "name", json_text(change_subject(change)->name));
	put(json, "last_good", version_to_json(is_fix ? NULL : change->from));
	put(json, "first_bad", version_to_json(is_fix ? NULL : change->to));
	if (change_subject(change)->kind == KIND_CONDA || change_needs_sources(change))
		change_put_builds(json, change);
	put(json, "role", json_string(blame->coupled ? "coupled" : "culprit"));
	if (blame->fell)
		put(json, "fell", json_true());
	put(json, "untested", json_from_texts(blame->untested));
	if (is_fix)
		put(json, "last_broken", version_to_json(change->from));
	put(json, "first_fixed",
	    is_fix ? version_to_json(change->to) : json_text(blame->first_fixed));
	put(json, "releases", list_of(blame->marks, mark_json));
	put(json, "evidence",
	    json_pack("{s:o, s:o}", "good", witness_json(blame->good), "bad",
		      witness_json(blame->bad)));
	put(json, "upstream", upstream_to_json(blame->upstream));
	return json;
}

static json_t *stage_json(const void *element)
{
	const Stage *stage = element;

	return json_pack("{s:o, s:o, s:o, s:o}", "from", json_text(stage->from), "to",
			 json_text(stage->to), "signature", json_text(stage->signature), "message",
			 json_text(stage->message));
}

static json_t *cause_json(const Cause *cause, gboolean is_fix)
{
	json_t *json = json_object();
	json_t *changes = json_array();

	for (guint i = 0; i < cause->blames->len; i++)
		json_array_append_new(changes, blame_json(cause->blames->pdata[i], is_fix));
	put(json, "changes", changes);
	put(json, "context", changes_to_json(cause->context));
	put(json, "signature", json_text(cause->signature));
	put(json, "message", json_text(cause->message));
	put(json, "measured", measurement_to_json(cause->measured));
	put(json, "location", json_text(cause->location));
	put(json, "statement", json_text(cause->statement));
	put(json, "tests", json_from_strv((const char *const *)cause->tests));
	put(json, "confidence", rounded(cause->confidence, 1e4));
	put(json, "commit",
	    cause->commit ? json_pack("{s:s, s:o}", "id", cause->commit, "summary",
				      json_text(cause->commit_summary))
			  : json_null());
	put(json, "stages", list_of(cause->stages, stage_json));
	put(json, "reduced", reduction_to_json(cause->reduction));
	return json;
}

static json_t *suspect_json(const void *element)
{
	const Suspect *suspect = element;
	json_t *json = change_to_json(suspect->change);

	put(json, "share", rounded(suspect->share, 1e4));
	return json;
}

static json_t *test_counts_json(const Trial *trial)
{
	if (trial->tests_run == 0)
		return json_null();
	return json_pack("{s:i, s:i}", "run", trial->tests_run, "failed", trial->tests_failed);
}

static json_t *trial_json(const void *element)
{
	const Trial *trial = element;
	const Outcome *outcome = trial->outcome;
	json_t *json = json_object();

	put(json, "environment", json_integer(trial->environment));
	put(json, "purpose", json_string(purpose_name(trial->purpose)));
	put(json, "label", json_text(trial->label));
	put(json, "script", json_string(script_name(trial->script)));
	put(json, "status", json_string(status_name(trial->worse ? STATUS_FAIL : outcome->status)));
	put(json, "signature", json_text(trial->worse ? trial->worse : outcome->signature));
	put(json, "reason", json_text(outcome->reason));
	put(json, "seconds", rounded(outcome->seconds, 1e3));
	put(json, "compiling_seconds", rounded(outcome->compiling, 1e2));
	put(json, "metric", outcome->has_metric ? json_real(outcome->metric) : json_null());
	put(json, "measured", measurement_to_json(trial->measured));
	put(json, "suspects", json_integer(trial->suspects));
	put(json, "taken_back", json_boolean(trial->taken_back));
	put(json, "tests", test_counts_json(trial));
	return json;
}

void pins_put_json(json_t *json, const GPtrArray *changes)
{
	json_t *pins = json_array();
	json_t *removals = json_array();
	g_autoptr(json_t) constraints = json_array();

	for (guint i = 0; i < changes->len; i++) {
		const Change *change = changes->pdata[i];
		g_autofree char *pin = change->to ? package_pin(change->to) : NULL;

		if (change_subject(change)->kind != KIND_BUILD)
			json_array_append_new(pin ? pins : removals,
					      json_text(pin ? pin : change->from->name));
		else if (pin)
			json_array_append_new(constraints, json_text(pin));
	}
	if (json_array_size(constraints) > 0)
		put(json, "build_constraints", json_incref(constraints));
	put(json, "pins", pins);
	put(json, "removals", removals);
}

static json_t *noise_json(const Bisection *bisection)
{
	if (!bisection->noisy)
		return json_null();
	return json_pack("{s:o, s:o}", "good_failure_rate",
			 rounded(bisection->good_failure_rate, 1e3), "bad_failure_rate",
			 rounded(bisection->bad_failure_rate, 1e3));
}

static void put_question(json_t *json, const Bisection *bisection)
{
	put(json, "case", json_text(bisection->case_name));
	put(json, "target", json_text(bisection->target));
	put(json, "target_title", json_text(bisection->target_title));
	put(json, bisection->seeks_fix ? "fixed" : "good", json_text(bisection->good_label));
	put(json, bisection->seeks_fix ? "broken" : "bad", json_text(bisection->bad_label));
	put(json, "command", json_text(bisection->command));
}

static void put_tests(json_t *json, const Bisection *bisection)
{
	json_t *unexplained = json_array();
	json_t *reasons = json_array();

	for (guint i = 0; i < bisection->unexplained->len; i++) {
		const Unexplained *group = bisection->unexplained->pdata[i];
		json_t *tests = json_from_texts(group->tests);

		json_array_extend(unexplained, tests);
		json_array_append_new(reasons, json_pack("{s:o, s:o}", "reason",
							 json_text(group->reason), "tests", tests));
	}
	put(json, "already_failing", json_from_texts(bisection->already_failing));
	put(json, "unexplained", unexplained);
	put(json, "unexplained_reasons", reasons);
}

json_t *bisection_to_json(const Bisection *bisection)
{
	json_t *json = json_object();
	json_t *causes = json_array();
	g_autoptr(GPtrArray) caveats = notes_caveats(bisection->notes);

	for (guint i = 0; i < bisection->causes->len; i++)
		json_array_append_new(
			causes, cause_json(bisection->causes->pdata[i], bisection->seeks_fix));

	put(json, "schema", json_integer(1));
	put(json, "verdict", json_string(verdict_name(bisection->verdict)));
	put(json, "runs", json_integer(bisection->runs));
	if (bisection->dry_run)
		put(json, "expected_runs", json_integer(bisection->expected_runs));
	put(json, "causes", causes);
	put(json, "reason", json_text(bisection->reason));
	put_tests(json, bisection);
	pins_put_json(json, bisection->pins);
	put(json, "pins_verified", json_boolean(bisection->pins_verified));
	json_set_if_known(json, "pip_options", bisection->pip_options);
	put(json, "narrowed", json_boolean(bisection->narrowed));
	put(json, "noise", noise_json(bisection));
	put(json, "suspects", list_of(bisection->suspects, suspect_json));
	put(json, "untested_suspects", changes_to_json(bisection->untested_suspects));
	put(json, "notes", json_from_texts(bisection->notes));
	put(json, "caveats", json_from_texts(caveats));
	put_question(json, bisection);
	put(json, "seconds", rounded(bisection->seconds, 1e1));
	put(json, "trials", list_of(bisection->trials, trial_json));
	return json;
}
