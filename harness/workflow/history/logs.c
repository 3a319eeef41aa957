#include "workflow/history/history.h"

#include "base/error.h"
#include "base/json.h"
#include "base/spelling.h"
#include "store/journal.h"

static gboolean add_trial_logs(GPtrArray *logs, Store *store, const Entry *entry,
			       const LogRequest *request, GError **error)
{
	guint64 number;

	if (!g_ascii_string_to_unsigned(request->subject + strlen(TRIAL_PREFIX), 10, 0, G_MAXINT,
					&number, NULL))
		return error_refuse(error, "'%s' is not a trial; write trial:N", request->subject);

	const Journal journal = { store, entry->number };
	g_autoptr(Manifest) manifest = journal_load_environment(&journal, (guint)number, error);
	g_autoptr(GPtrArray) outcomes =
		manifest ? journal_list_runs(&journal, manifest, request->script, error) : NULL;
	g_autoptr(json_t) result = entry->result ? json_loads(entry->result, 0, NULL) : NULL;

	if (!outcomes)
		return FALSE;
	for (guint i = 0; i < outcomes->len; i++) {
		Log *log = log_add(logs, entry, request->script, outcomes->pdata[i]);

		log->name = g_strdup(json_get_text(result, "case"));
		log->environment = g_strdup(request->subject);
		log->target = g_strdup(json_get_text(result, "target"));
	}
	return TRUE;
}

static gboolean check_environment(const Grid *grid, const char *environment, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	for (guint i = 0; i < grid->labels->len; i++)
		g_strv_builder_add(builder, grid->labels->pdata[i]);

	g_auto(GStrv) labels = g_strv_builder_end(builder);
	if (!environment || g_strv_contains((const char *const *)labels, environment))
		return TRUE;

	g_autofree char *advice = spelling_advice(environment, (const char *const *)labels);
	return error_refuse(error, "it has no environment '%s'; %s", environment, advice);
}

static gboolean add_line_logs(GPtrArray *logs, Store *store, const Entry *entry, const Grid *grid,
			      const GridLine *line, const LogRequest *request, GError **error)
{
	for (guint column = 0; column < line->cells->len; column++) {
		const Cell *cell = line->cells->pdata[column];
		const char *label = grid->labels->pdata[column];

		if (!cell || !cell->outcomes[request->script] ||
		    (request->environment && strcmp(request->environment, label) != 0))
			continue;

		g_autoptr(Outcome) outcome =
			store_load_outcome(store, cell->results[request->script], error);
		if (!outcome)
			return FALSE;

		Log *log = log_add(logs, entry, request->script, outcome);

		log->name = g_strdup(line->name);
		log->environment = g_strdup(label);
		log->target = g_strdup(line->target);
	}
	return TRUE;
}

static gboolean add_case_logs(GPtrArray *logs, Store *store, const Entry *entry,
			      const LogRequest *request, GError **error)
{
	g_autoptr(Grid) grid = store_load_grid(store, entry->number, error);

	if (!grid)
		return FALSE;
	if (!check_environment(grid, request->environment, error)) {
		g_prefix_error(error, "%s:%" G_GINT64_FORMAT ": ", entry_kind_name(entry->kind),
			       entry->number);
		return FALSE;
	}
	for (guint i = 0; i < grid->lines->len; i++) {
		const GridLine *line = grid->lines->pdata[i];

		if (strcmp(line->name, request->subject) == 0 &&
		    !add_line_logs(logs, store, entry, grid, line, request, error))
			return FALSE;
	}
	return TRUE;
}

/* The latest that has the case in that environment, or else the latest that has it at all. */
static char *latest_with_case(Store *store, const LogRequest *request, GError **error)
{
	guint limit = request->environment ? 0 : 1;
	g_autoptr(GPtrArray) sightings =
		store_list_sightings(store, request->subject, limit, error);

	if (!sightings)
		return NULL;

	const Sighting *chosen = NULL;
	for (guint i = sightings->len; i-- > 0;) {
		const Sighting *sighting = sightings->pdata[i];

		if (g_strcmp0(sighting->environment, request->environment) == 0 ||
		    (i == 0 && !chosen))
			chosen = sighting;
	}
	return chosen ? entry_id(chosen->kind, chosen->number) : g_strdup("run");
}

static Entry *find_entry(Store *store, const LogRequest *request, gboolean of_trial, GError **error)
{
	g_autofree char *id = request->id ? g_strdup(request->id)
			      : of_trial  ? g_strdup(entry_kind_name(ENTRY_BISECTION))
					  : latest_with_case(store, request, error);
	g_autoptr(Entry) entry = id ? history_find(store, id, error) : NULL;

	if (!entry || of_trial == (entry->kind == ENTRY_BISECTION))
		return g_steal_pointer(&entry);
	error_refuse(error, "the logs of %s go by %s", id,
		     of_trial ? "case, not by trial"
			      : "trial:N; `lastgood show --trials` lists them");
	return NULL;
}

GPtrArray *history_find_logs(Store *store, const LogRequest *asked, GError **error)
{
	gboolean of_trial = g_str_has_prefix(asked->subject, TRIAL_PREFIX);
	g_autofree char *subject = of_trial ? g_strdup(asked->subject)
					    : history_case_name(store, asked->subject, error);
	const LogRequest request = { asked->id, subject, asked->environment, asked->script };
	g_autoptr(Entry) entry = subject ? find_entry(store, &request, of_trial, error) : NULL;
	g_autoptr(GPtrArray) logs = logs_new();

	if (!entry)
		return NULL;
	if (of_trial ? !add_trial_logs(logs, store, entry, &request, error)
		     : !add_case_logs(logs, store, entry, &request, error))
		return NULL;
	if (logs->len > 0)
		return g_steal_pointer(&logs);

	g_autofree char *id = entry_id(entry->kind, entry->number);
	error_refuse(error, "%s did not run %s%s; `lastgood show %s%s` lists what it ran", id,
		     request.script == SCRIPT_TWIN ? "the twin of " : "", subject,
		     of_trial ? "--trials " : "", id);
	return NULL;
}
