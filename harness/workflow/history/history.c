#include "workflow/history/history.h"

#include "base/error.h"
#include "base/spelling.h"
#include "report/ci/bug_report.h"
#include "report/json/bisection_read.h"
#include "report/phrase.h"
#include "store/journal.h"
#include "store/nights.h"
#include "workflow/bundle/case.h"
#include "workflow/history/sequels.h"

gboolean history_exists(void)
{
	return g_file_test(".lastgood/results.db", G_FILE_TEST_EXISTS);
}

Store *history_store(Workspace *workspace, GError **error)
{
	if (history_exists())
		return workspace_store(workspace, error);
	error_refuse(error, NO_HISTORY);
	return NULL;
}

GPtrArray *history_list(Store *store, guint limit, GError **error)
{
	GPtrArray *entries = store_list_entries(store, ENTRY_ANY, 0, limit, error);

	for (guint i = 0; entries && i < entries->len; i++) {
		Entry *entry = entries->pdata[i];

		if (g_strcmp0(entry->verdict, night_verdict_name(NIGHT_REGRESSED)) != 0)
			continue;

		/* A night that cannot be read is still listed, by its counts. */
		g_autoptr(Night) night = store_load_night(store, entry->number, NULL);
		entry->headline = night ? phrase_headline(night) : NULL;
	}
	return entries;
}

/* Sets `number` to 0 for a kind alone. */
static gboolean parse_id(const char *id, EntryKind *kind, gint64 *number)
{
	g_auto(GStrv) parts = g_strsplit(id, ":", 2);

	*number = 0;
	for (*kind = 0; *kind < ENTRY_ANY; ++*kind) {
		if (g_strcmp0(parts[0], entry_kind_name(*kind)) == 0)
			return !parts[1] ||
			       g_ascii_string_to_signed(parts[1], 10, 1, G_MAXINT64, number, NULL);
	}
	return FALSE;
}

gboolean history_is_id(const char *word)
{
	EntryKind kind;
	gint64 number;

	return parse_id(word, &kind, &number) && number > 0;
}

Entry *history_find(Store *store, const char *id, GError **error)
{
	EntryKind kind = ENTRY_ANY;
	gint64 number = 0;

	if (id && !parse_id(id, &kind, &number)) {
		error_refuse(error,
			     "'%s' is not an ID; write run:N, night:N or bisection:N, as `lastgood "
			     "list` shows them",
			     id);
		return NULL;
	}

	g_autoptr(GPtrArray) entries = store_list_entries(store, kind, number, 1, error);
	if (!entries)
		return NULL;
	if (entries->len > 0)
		return g_ptr_array_steal_index(entries, 0);
	if (id)
		error_refuse(error, "this folder has no %s; `lastgood list` shows what it has", id);
	else
		error_refuse(error, NO_HISTORY);
	return NULL;
}

char *history_case_name(Store *store, const char *argument, GError **error)
{
	g_auto(GStrv) list = store_list_case_names(store, error);
	const char *const *names = (const char *const *)list;
	g_autofree char *last_part = g_path_get_basename(argument);

	if (!names)
		return NULL;
	if (g_strv_contains(names, argument))
		return g_strdup(argument);
	if (g_strv_contains(names, last_part))
		return g_steal_pointer(&last_part);

	const char *nearest = spelling_suggest(last_part, names);
	g_autofree char *advice =
		nearest ? g_strdup_printf("did you mean '%s'?", nearest)
			: g_strdup("`lastgood run` records a case; for a bisection's logs, name a "
				   "trial from `lastgood show --trials`");

	error_refuse(error, "no run or night in this folder has the case '%s'; %s", argument,
		     advice);
	return NULL;
}

GPtrArray *history_list_sightings(Store *store, const char *argument, guint limit, char **name,
				  GError **error)
{
	g_autoptr(GPtrArray) of_test = store_list_test_sightings(store, argument, limit, error);

	if (!of_test)
		return NULL;
	if (of_test->len > 0) {
		*name = g_strdup(argument);
		return g_steal_pointer(&of_test);
	}
	*name = history_case_name(store, argument, error);
	return *name ? store_list_sightings(store, *name, limit, error) : NULL;
}

/* The JSON does not tell whether a pin adds a package, or whose package it removes. */
static void complete_pins(Store *store, Bisection *bisection)
{
	g_autoptr(Manifest) bad = NULL;
	g_autoptr(Manifest) good = NULL;

	if (!journal_get_ends(&(Journal){ store, bisection->id }, &bad, &good, NULL))
		return;
	for (guint i = 0; bad && i < bisection->pins->len; i++) {
		Change *pin = bisection->pins->pdata[i];
		const Package *subject = change_subject(pin);
		const Package *conda = manifest_find(bad, KIND_CONDA, subject->name);

		if (manifest_find(bad, subject->kind, subject->name))
			continue;
		if (pin->to) {
			g_clear_pointer(&pin->from, package_unref);
		} else if (conda) {
			package_unref(pin->from);
			pin->from = package_ref(conda);
		}
	}
}

Bisection *history_read_bisection(Store *store, gint64 id, const char *result, GError **error)
{
	Bisection *bisection = bisection_from_text(result, error);

	if (bisection) {
		bisection->id = id;
		complete_pins(store, bisection);
		sequels_attach(store, bisection);
	}
	return bisection;
}

Entry *history_find_bisection(Workspace *workspace, const char *id, GError **error)
{
	Store *store = history_store(workspace, error);
	g_autoptr(Entry) entry =
		store ? history_find(store, id ? id : entry_kind_name(ENTRY_BISECTION), error)
		      : NULL;

	if (!entry || entry->kind == ENTRY_BISECTION)
		return g_steal_pointer(&entry);
	error_refuse(error, "%s is not a bisection; `lastgood list` shows them", id);
	return NULL;
}

Bisection *history_load_bisection(Store *store, const Entry *entry, GError **error)
{
	if (!entry->result) {
		error_refuse(error,
			     "bisection:%" G_GINT64_FORMAT
			     " has not finished; `lastgood logs` shows its trials so far, and "
			     "`lastgood bisect --resume` continues it",
			     entry->number);
		return NULL;
	}
	return history_read_bisection(store, entry->number, entry->result, error);
}

char *history_pip_options(Store *store, const char *id)
{
	g_autoptr(Entry) entry =
		history_find(store, id ? id : entry_kind_name(ENTRY_BISECTION), NULL);
	gboolean has_result = entry && entry->kind == ENTRY_BISECTION && entry->result;
	g_autoptr(Bisection) bisection =
		has_result ? bisection_from_text(entry->result, NULL) : NULL;

	return bisection ? g_steal_pointer(&bisection->pip_options) : NULL;
}

/* The pins are to be had where the cause's first bisection found them. */
static void attach_pip_options(Store *store, const Night *night, NightCause *cause)
{
	g_autoptr(GPtrArray) results = night_results_of(night, cause);
	gint64 id = results->len > 0 ? ((const NightResult *)results->pdata[0])->bisection : 0;
	g_autofree char *name = entry_id(ENTRY_BISECTION, id);

	cause->pip_options = history_pip_options(store, name);
}

Night *history_load_night(Store *store, gint64 id, GError **error)
{
	Night *night = store_load_night(store, id, error);

	if (!night)
		return NULL;
	sequels_attach_to_night(store, night);
	for (guint i = 0; i < night->causes->len; i++)
		attach_pip_options(store, night, night->causes->pdata[i]);
	return night;
}

/* A report does without what the journal lacks or cannot give. */
static void add_trial_record(BisectionRecord *record, const Journal *journal, guint number)
{
	Manifest *manifest = bisection_record_trial(record, number)
				     ? NULL
				     : journal_load_environment(journal, number, NULL);

	if (!manifest)
		return;

	TrialRecord *trial = g_new(TrialRecord, 1);

	*trial = (TrialRecord){ .number = number, .manifest = manifest };
	for (Script script = SCRIPT_FAILING; script <= SCRIPT_TWIN; script++) {
		GPtrArray *outcomes = journal_list_runs(journal, manifest, script, NULL);

		trial->outcomes[script] = outcomes ? outcomes : g_ptr_array_new();
	}
	g_hash_table_insert(record->trials, &trial->number, trial);
}

BisectionRecord *history_load_record(Store *store, const Bisection *bisection, GError **error)
{
	const Journal journal = { store, bisection->id };
	g_autoptr(BisectionRecord) record = bisection_record_new();

	if (!bundle_case_recall_texts(&journal, record, error))
		return NULL;
	for (guint i = 0; i < bisection->trials->len; i++) {
		const Trial *trial = bisection->trials->pdata[i];

		add_trial_record(record, &journal, trial->environment);
	}
	return g_steal_pointer(&record);
}

char *history_bug_report(Store *store, const Entry *entry, GError **error)
{
	g_autoptr(Bisection) bisection = history_load_bisection(store, entry, error);
	g_autoptr(BisectionRecord) record =
		bisection ? history_load_record(store, bisection, error) : NULL;

	return record ? bug_report_render(bisection, record, error) : NULL;
}
