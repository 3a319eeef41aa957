#include "report/grid.h"
#include "base/json.h"

static json_t *outcome_brief_json(const Outcome *outcome)
{
	if (!outcome)
		return json_null();

	json_t *json = json_object();

	json_object_set_new(json, "status", json_text(status_name(outcome->status)));
	json_object_set_new(json, "signature", json_text(outcome->signature));
	json_object_set_new(json, "reason", json_text(outcome->reason));
	json_object_set_new(json, "exit_status",
			    outcome->exit_status >= 0 ? json_integer(outcome->exit_status)
						      : json_null());
	json_object_set_new(json, "signal",
			    outcome->signal ? json_integer(outcome->signal) : json_null());
	json_object_set_new(json, "seconds", json_real(outcome->seconds));
	json_object_set_new(json, "peak_memory", json_integer(outcome->peak_memory));
	json_object_set_new(json, "metric",
			    outcome->has_metric ? json_real(outcome->metric) : json_null());
	return json;
}

static json_t *cell_to_json(const GridLine *line, const char *label, const Cell *cell)
{
	json_t *json = json_object();

	json_object_set_new(json, "case", json_text(line->name));
	json_object_set_new(json, "environment", json_text(label));
	json_object_set_new(json, "boundary", json_text(line->boundary));
	json_object_set_new(json, "target", json_text(line->target));
	json_object_set_new(json, "judgement", json_text(judgement_name(cell->judgement)));
	json_object_set_new(json, "detail", json_text(cell->detail));
	json_object_set_new(json, "not_installed", json_boolean(cell_was_not_installed(cell)));
	json_object_set_new(json, "manifest", json_text(cell->manifest_hash));
	json_object_set_new(json, "notes", json_from_strv((const char *const *)cell->notes));
	for (Script script = SCRIPT_FAILING; script <= SCRIPT_TWIN; script++)
		json_object_set_new(json, script_name(script),
				    outcome_brief_json(cell->outcomes[script]));
	return json;
}

json_t *grid_to_json(const Grid *grid)
{
	json_t *counts = json_object();
	json_t *results = json_array();

	for (Judgement each = 0; each < JUDGEMENT_COUNT; each++)
		json_object_set_new(counts, judgement_name(each), json_integer(grid->counts[each]));
	for (guint i = 0; i < grid->lines->len; i++) {
		const GridLine *line = grid->lines->pdata[i];

		for (guint column = 0; column < line->cells->len; column++) {
			const char *label = grid->labels->pdata[column];
			const Cell *cell = line->cells->pdata[column];

			if (cell)
				json_array_append_new(results, cell_to_json(line, label, cell));
		}
	}
	return json_pack("{s:i, s:b, s:o, s:o, s:o}", "schema", 1, "as_expected",
			 grid_is_as_expected(grid), "counts", counts, "environments",
			 json_from_texts(grid->labels), "results", results);
}
