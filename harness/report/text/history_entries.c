#include "base/json.h"
#include "report/culprits.h"
#include "report/grid.h"
#include "report/history.h"
#include "report/json/bisection_read.h"
#include "report/phrase.h"
#include "report/text/table.h"

/* What a list says of an entry. */
typedef struct {
	const char *verdict; /* NULL until it has finished */
	Style style;
	char *summary;
	char *targets; /* with commas between them; or NULL */
} Digest;

static void digest_clear(Digest *digest)
{
	g_free(digest->summary);
	g_free(digest->targets);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Digest, digest_clear)

static Digest digest_run(const Entry *entry)
{
	Grid grid = { 0 };
	Digest digest = { .style = STYLE_WARNING, .targets = g_strdup(entry->targets) };

	memcpy(grid.counts, entry->judgements, sizeof(grid.counts));
	digest.summary = grid_summary(&grid);
	if (entry->finished) {
		digest.verdict = grid_is_as_expected(&grid) ? "as_expected" : "unexpected";
		digest.style = grid_is_as_expected(&grid) ? STYLE_GOOD : STYLE_BAD;
	}
	return digest;
}

static char *count_states(const Entry *entry)
{
	GString *text = g_string_new(NULL);

	for (NightState state = 0; state < NIGHT_STATE_COUNT; state++) {
		if (entry->states[state] > 0)
			g_string_append_printf(text, "%s%u %s", text->len ? ", " : "",
					       entry->states[state], night_state_words(state));
	}
	return g_string_free(text, FALSE);
}

static Digest digest_night(const Entry *entry)
{
	gboolean is_green = strcmp(entry->verdict, night_verdict_name(NIGHT_GREEN)) == 0;

	return (Digest){
		.verdict = entry->verdict,
		.style = is_green ? STYLE_GOOD : STYLE_BAD,
		.summary = entry->headline ? g_strdup(entry->headline) : count_states(entry),
		.targets = g_strdup(entry->targets),
	};
}

static Digest digest_bisection(const Entry *entry)
{
	g_autoptr(Bisection) bisection =
		entry->result ? bisection_from_text(entry->result, NULL) : NULL;

	if (!bisection)
		return (Digest){ .verdict = entry->result ? "unreadable" : NULL,
				 .style = STYLE_WARNING,
				 .summary = g_strdup("") };

	gboolean has_cause = verdict_is_answer(bisection->verdict);
	g_autoptr(GPtrArray) changes = culprits_of_bisection(bisection);
	g_autofree char *culprits = night_describe_changes(changes);

	return (Digest){
		.verdict = verdict_name(bisection->verdict),
		.style = has_cause ? STYLE_ACCENT : STYLE_WARNING,
		.summary = g_strdup_printf("%s: %s", bisection->case_name,
					   has_cause ? culprits : bisection->reason),
		.targets = g_strdup(bisection->target),
	};
}

static Digest digest_of(const Entry *entry)
{
	if (entry->kind == ENTRY_BISECTION)
		return digest_bisection(entry);
	return entry->verdict ? digest_night(entry) : digest_run(entry);
}

static json_t *entry_to_json(const Entry *entry)
{
	g_auto(Digest) digest = digest_of(entry);
	g_autofree char *id = entry_id(entry->kind, entry->number);
	g_auto(GStrv) targets = g_strsplit(digest.targets ? digest.targets : "", ",", -1);
	json_t *json = json_pack("{s:s, s:s}", "id", id, "kind", entry_kind_name(entry->kind));

	json_object_set_new(json, "started", json_time(entry->started));
	json_object_set_new(json, "finished", json_time(entry->finished));
	json_object_set_new(json, "verdict", json_text(digest.verdict));
	json_object_set_new(json, "targets", json_from_strv((const char *const *)targets));
	json_object_set_new(json, "summary", json_text(digest.summary));
	return json;
}

json_t *entries_to_json(const GPtrArray *entries)
{
	json_t *list = json_array();

	for (guint i = 0; i < entries->len; i++)
		json_array_append_new(list, entry_to_json(entries->pdata[i]));
	return json_pack("{s:i, s:o}", "schema", 1, "entries", list);
}

char *entries_to_text(const GPtrArray *entries, gboolean colour)
{
	static const char *const headings[] = { "id",     "time (UTC)", "verdict",
						"target", "summary",    NULL };
	Table *table = table_new(headings, TABLE_USUAL_GAP);

	for (guint i = 0; i < entries->len; i++) {
		const Entry *entry = entries->pdata[i];
		g_auto(Digest) digest = digest_of(entry);
		g_autofree char *id = entry_id(entry->kind, entry->number);
		g_autofree char *time =
			phrase_time(entry->finished ? entry->finished : entry->started);
		g_autofree char *verdict = g_strdup(digest.verdict ? digest.verdict : "unfinished");

		table_add(table, STYLE_PLAIN, id);
		table_add(table, STYLE_DIM, time);
		table_add(table, digest.style, g_strdelimit(verdict, "_", ' '));
		table_add(table, STYLE_PLAIN, digest.targets);
		table_add(table, STYLE_PLAIN, digest.summary);
	}
	return table_finish(table, colour);
}
