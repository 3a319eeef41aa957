#include "base/json.h"
#include "formats/records/manifest_json.h"
#include "report/grid.h"
#include "report/history.h"
#include "report/json/diff.h"
#include "report/phrase.h"
#include "report/text/table.h"

#define MOST_CHANGES 4

static Manifest *parse_manifest(const char *text)
{
	return text ? manifest_from_text(text, "the stored manifest", NULL) : NULL;
}

static GPtrArray *changes_before(const Sighting *sighting)
{
	g_autoptr(Manifest) before = parse_manifest(sighting->manifest_before);
	g_autoptr(Manifest) now = parse_manifest(sighting->manifest);

	return before && now ? manifest_diff(before, now) : g_ptr_array_new();
}

static json_t *sighting_to_json(const Sighting *sighting)
{
	g_autofree char *id = entry_id(sighting->kind, sighting->number);
	g_autoptr(GPtrArray) changes = changes_before(sighting);
	json_t *json = json_pack("{s:s, s:o}", "id", id, "started", json_time(sighting->started));

	json_object_set_new(json, "environment", json_text(sighting->environment));
	json_object_set_new(json, "target", json_text(sighting->target));
	json_object_set_new(json, "judgement", json_text(judgement_name(sighting->judgement)));
	json_object_set_new(json, "state", json_text(sighting->state));
	json_object_set_new(json, "signature", json_text(sighting->signature));
	json_object_set_new(json, "detail", json_text(sighting->detail));
	json_object_set_new(json, "case_changed", json_boolean(sighting->case_changed));
	json_object_set_new(json, "changes", changes_to_json(changes));
	return json;
}

json_t *sightings_to_json(const char *name, const GPtrArray *sightings)
{
	json_t *list = json_array();

	for (guint i = 0; i < sightings->len; i++)
		json_array_append_new(list, sighting_to_json(sightings->pdata[i]));
	return json_pack("{s:i, s:o, s:o}", "schema", 1, "case", json_text(name), "results", list);
}

static char *describe_changes(const Sighting *sighting)
{
	g_autoptr(GPtrArray) changes = changes_before(sighting);
	guint count = changes->len;

	g_ptr_array_set_size(changes, (int)MIN(count, MOST_CHANGES));

	g_autofree char *first = night_describe_changes(changes);
	GString *text = g_string_new(first);

	if (sighting->case_changed)
		g_string_prepend(text, count ? "the case itself, " : "the case itself");
	if (count > MOST_CHANGES)
		g_string_append_printf(text, ", and %u more", count - MOST_CHANGES);
	return g_string_free(text, FALSE);
}

/* A night's state is more telling than the judgement, but "new" alone would be unclear. */
static char *describe_result(const Sighting *sighting)
{
	if (!sighting->state)
		return g_strdup(judgement_words(sighting->judgement));
	if (strcmp(sighting->state, night_state_name(NIGHT_NEW)) == 0)
		return g_strdup(judgement_words(JUDGEMENT_NEW_FAILURE));
	return g_strdelimit(g_strdup(sighting->state), "_", ' ');
}

static Style style_of(const Sighting *sighting)
{
	if (sighting->judgement == JUDGEMENT_UNTESTABLE)
		return STYLE_DIM;
	return sighting->signature ? STYLE_BAD : STYLE_GOOD;
}

char *sightings_to_text(const GPtrArray *sightings, gboolean colour)
{
	static const char *const headings[] = { "id",     "time (UTC)",   "environment", "target",
						"result", "what changed", NULL };
	Table *table = table_new(headings, TABLE_USUAL_GAP);

	for (guint i = 0; i < sightings->len; i++) {
		const Sighting *sighting = sightings->pdata[i];
		g_autofree char *id = entry_id(sighting->kind, sighting->number);
		g_autofree char *time = phrase_time(sighting->started);
		g_autofree char *result = describe_result(sighting);
		g_autofree char *changes = describe_changes(sighting);

		table_add(table, STYLE_PLAIN, id);
		table_add(table, STYLE_DIM, time);
		table_add(table, STYLE_PLAIN, sighting->environment);
		table_add(table, STYLE_PLAIN, sighting->target);
		table_add(table, style_of(sighting), result);
		table_add(table, STYLE_ACCENT, changes);
	}
	return table_finish(table, colour);
}
