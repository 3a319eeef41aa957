#include "report/night_report.h"

#include "base/json.h"
#include "report/json/bisection.h"
#include "report/json/diff.h"
#include "report/json/sequels.h"

static void put_text(json_t *json, const char *key, const char *text)
{
	json_object_set_new(json, key, json_text(text));
}

static void put_flag(json_t *json, const char *key, gboolean flag)
{
	json_object_set_new(json, key, json_boolean(flag));
}

static json_t *track_to_json(const NightTrack *track)
{
	json_t *json = json_object();

	put_text(json, "name", track->name);
	put_text(json, "manifest", track->manifest_path);
	put_flag(json, "first", track->first);
	put_flag(json, "history_lost", track->history_lost);
	json_object_set_new(json, "changes", changes_to_json(track->changes));
	put_text(json, "commit", track->commit);
	put_text(json, "problem", track->problem);
	put_flag(json, "outage", track->outage);
	return json;
}

/* With the names that a bisection gives them. */
static void add_blames(json_t *list, const GPtrArray *changes, const char *role)
{
	for (guint i = 0; i < changes->len; i++) {
		const Change *change = changes->pdata[i];
		json_t *json = json_object();

		put_text(json, "kind", kind_name(change_subject(change)->kind));
		put_text(json, "name", change_subject(change)->name);
		json_object_set_new(json, "last_good", version_to_json(change->from));
		json_object_set_new(json, "first_bad", version_to_json(change->to));
		if (change_needs_sources(change))
			change_put_builds(json, change);
		put_text(json, "role", role);
		json_array_append_new(list, json);
	}
}

static json_t *name_result(const NightResult *result)
{
	return json_pack("{s:o, s:o, s:s*}", "case", json_text(result->name), "track",
			 json_text(result->track->name), "test", result->test);
}

static json_t *cause_to_json(const Night *night, const NightCause *cause)
{
	g_autoptr(GPtrArray) results = night_results_of(night, cause);
	json_t *changes = json_array();
	json_t *cases = json_array();
	json_t *json = json_pack("{s:o, s:o}", "changes", changes, "cases", cases);

	add_blames(changes, cause->culprits, "culprit");
	add_blames(changes, cause->coupled, "coupled");
	for (guint i = 0; i < results->len; i++)
		json_array_append_new(cases, name_result(results->pdata[i]));
	pins_put_json(json, cause->pins);
	json_set_if_known(json, "pip_options", cause->pip_options);
	put_flag(json, "pins_verified", cause->pins_verified);
	put_flag(json, "pins_seen", cause->pins_seen);
	put_flag(json, "narrowed", cause->narrowed);
	json_object_set_new(json, "upstream", upstreams_to_json(cause->upstreams));
	json_object_set_new(json, "reduced", reduction_to_json(cause->reduction));
	return json;
}

static json_t *result_to_json(const NightResult *result)
{
	json_t *json = name_result(result);

	put_text(json, "target", result->target);
	put_text(json, "state", night_state_name(result->state));
	put_flag(json, "regression", result->regression);
	put_flag(json, "known", result->known);
	put_flag(json, "reused", result->reused);
	put_text(json, "script", script_name(result->script));
	put_text(json, "signature", result->outcome ? result->outcome->signature : NULL);
	put_text(json, "detail", result->detail);
	json_object_set_new(json, "since", json_time(result->since));
	json_object_set_new(json, "bisection",
			    result->bisection ? json_integer(result->bisection) : json_null());
	put_text(json, "unexplained", result->unexplained);
	put_flag(json, "pending", result->pending);
	return json;
}

json_t *night_to_json(const Night *night)
{
	json_t *counts = json_object();
	json_t *tracks = json_array();
	json_t *causes = json_array();
	json_t *results = json_array();

	for (NightState state = 0; state < NIGHT_STATE_COUNT; state++)
		json_object_set_new(counts, night_state_name(state),
				    json_integer(night_count(night, state)));
	for (guint i = 0; i < night->tracks->len; i++)
		json_array_append_new(tracks, track_to_json(night->tracks->pdata[i]));
	for (guint i = 0; i < night->causes->len; i++)
		json_array_append_new(causes, cause_to_json(night, night->causes->pdata[i]));
	for (guint i = 0; i < night->results->len; i++)
		json_array_append_new(results, result_to_json(night->results->pdata[i]));

	json_t *json = json_pack("{s:i, s:I}", "schema", 1, "night", (json_int_t)night->id);

	put_text(json, "verdict", night_verdict_name(night_verdict(night)));
	json_object_set_new(json, "started", json_time(night->started));
	json_object_set_new(json, "finished", json_time((gint64)night->finished));
	json_object_set_new(json, "regressions", json_integer(night_count_regressions(night)));
	json_object_set_new(json, "counts", counts);
	json_object_set_new(json, "tracks", tracks);
	json_object_set_new(json, "causes", causes);
	json_object_set_new(json, "results", results);
	return json;
}
