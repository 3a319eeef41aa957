/* The text of each question is part of the released database, and is made nowhere else. */
#include "store/journal.h"

#include "base/error.h"
#include "formats/records/outcome_json.h"
#include "formats/records/prepared_json.h"
#include "store/sql.h"

#define CASE_QUESTION "case"
#define ENDS_QUESTION "ends"

static gboolean get(const Journal *journal, const char *question, json_t **answer, GError **error)
{
	const char *sql = "SELECT answer FROM answers WHERE bisection = ? AND question = ?";
	g_autofree char *text = NULL;

	*answer = NULL;
	if (journal->store &&
	    !sql_run(journal->store, sql, SQL_VALUES(sql_integer(journal->id), sql_text(question)),
		     sql_read_text, &text, error))
		return FALSE;
	if (!text)
		return TRUE;

	*answer = json_loads(text, 0, NULL);
	if (!*answer)
		return error_refuse(
			error,
			"the stored bisection is damaged at '%s'; start again without --resume",
			question);
	return TRUE;
}

static gboolean put(const Journal *journal, const char *question, const json_t *answer,
		    GError **error)
{
	const char *sql =
		"INSERT INTO answers (bisection, question, answer) VALUES (?, ?, ?)"
		" ON CONFLICT (bisection, question) DO UPDATE SET answer = excluded.answer";

	if (!journal->store)
		return TRUE;

	g_autofree char *text = json_to_text(answer, JSON_COMPACT);
	return sql_run(journal->store, sql,
		       SQL_VALUES(sql_integer(journal->id), sql_text(question), sql_text(text)),
		       NULL, NULL, error);
}

/* Leaves `manifest` NULL for a NULL answer. */
static gboolean read_manifest(const json_t *answer, Manifest **manifest, GError **error)
{
	*manifest = answer ? prepared_from_json(answer, "the stored bisection", error) : NULL;
	return !answer || *manifest;
}

gboolean journal_put_case(const Journal *journal, const json_t *noted, GError **error)
{
	return put(journal, CASE_QUESTION, noted, error);
}

gboolean journal_get_case(const Journal *journal, json_t **noted, GError **error)
{
	return get(journal, CASE_QUESTION, noted, error);
}

gboolean journal_put_ends(const Journal *journal, const Manifest *bad, const Manifest *good,
			  GError **error)
{
	g_autoptr(json_t) answer = json_pack("[o]", prepared_to_json(bad));

	if (good)
		json_array_append_new(answer, prepared_to_json(good));
	return put(journal, ENDS_QUESTION, answer, error);
}

gboolean journal_get_ends(const Journal *journal, Manifest **bad, Manifest **good, GError **error)
{
	g_autoptr(json_t) answer = NULL;

	return get(journal, ENDS_QUESTION, &answer, error) &&
	       read_manifest(json_array_get(answer, 0), bad, error) &&
	       read_manifest(json_array_get(answer, 1), good, error);
}

static char *environment_question(guint number)
{
	return g_strdup_printf("environment %u", number);
}

gboolean journal_put_environment(const Journal *journal, guint number, const Manifest *manifest,
				 GError **error)
{
	g_autofree char *question = environment_question(number);
	g_autoptr(json_t) answer = prepared_to_json(manifest);

	return put(journal, question, answer, error);
}

static gboolean get_environment(const Journal *journal, guint number, Manifest **manifest,
				GError **error)
{
	g_autofree char *question = environment_question(number);
	g_autoptr(json_t) answer = NULL;

	return get(journal, question, &answer, error) && read_manifest(answer, manifest, error);
}

Manifest *journal_load_environment(const Journal *journal, guint number, GError **error)
{
	Manifest *manifest = NULL;

	if (get_environment(journal, number, &manifest, error) && !manifest)
		error_refuse(error,
			     "bisection:%" G_GINT64_FORMAT " has no trial:%u; `lastgood show "
			     "--trials bisection:%" G_GINT64_FORMAT "` lists them",
			     journal->id, number, journal->id);
	return manifest;
}

Manifest *journal_find_environment(Store *store, guint number, GError **error)
{
	g_autoptr(GPtrArray) bisections = store_list_bisections(store, NULL, error);
	Manifest *manifest = NULL;

	if (!bisections)
		return NULL;
	if (bisections->len == 0) {
		error_refuse(error,
			     "trial:%u is of a bisection, and this folder has had none; go to the "
			     "folder where `lastgood bisect` ran",
			     number);
		return NULL;
	}

	const Journal latest = { store, ((StoredBisection *)bisections->pdata[0])->id };
	if (get_environment(&latest, number, &manifest, error) && !manifest)
		error_refuse(error,
			     "the latest bisection in this folder has no trial:%u; `lastgood "
			     "bisect` shows the number of each environment that it tries",
			     number);
	return manifest;
}

/* What the questions about all runs of one script in one environment begin with. */
static char *runs_prefix(const Manifest *manifest, Script script)
{
	g_autofree char *hash = manifest_hash(manifest);

	return g_strdup_printf("run %s %s ", hash, script_name(script));
}

static char *run_question(RunKey key)
{
	g_autofree char *prefix = runs_prefix(key.manifest, key.script);

	return g_strdup_printf("%s%u", prefix, key.repeat);
}

static gboolean put_outcome(const Journal *journal, const char *question, const Outcome *outcome,
			    GError **error)
{
	g_autoptr(json_t) answer = outcome_to_json(outcome);

	return put(journal, question, answer, error);
}

static gboolean get_outcome(const Journal *journal, const char *question, Outcome **outcome,
			    GError **error)
{
	g_autoptr(json_t) answer = NULL;

	if (!get(journal, question, &answer, error))
		return FALSE;
	*outcome = answer ? outcome_from_json(answer, error) : NULL;
	return !answer || *outcome;
}

gboolean journal_put_run(const Journal *journal, RunKey key, const Outcome *outcome, GError **error)
{
	g_autofree char *question = run_question(key);

	return put_outcome(journal, question, outcome, error);
}

gboolean journal_get_run(const Journal *journal, RunKey key, Outcome **outcome, GError **error)
{
	g_autofree char *question = run_question(key);

	return get_outcome(journal, question, outcome, error);
}

GPtrArray *journal_list_runs(const Journal *journal, const Manifest *manifest, Script script,
			     GError **error)
{
	const char *sql = "SELECT answer FROM answers WHERE bisection = ?"
			  " AND instr(question, ?) = 1 ORDER BY id";
	g_autofree char *prefix = runs_prefix(manifest, script);
	const SqlValue *values = SQL_VALUES(sql_integer(journal->id), sql_text(prefix));
	g_autoptr(GPtrArray) answers =
		sql_list(journal->store, sql, values, sql_collect_text, g_free, error);
	g_autoptr(GPtrArray) outcomes =
		g_ptr_array_new_with_free_func((GDestroyNotify)outcome_unref);

	if (!answers)
		return NULL;
	for (guint i = 0; i < answers->len; i++) {
		g_autoptr(json_t) json = json_loads(answers->pdata[i], 0, NULL);
		Outcome *outcome = outcome_from_json(json, error);

		if (!outcome)
			return NULL;
		g_ptr_array_add(outcomes, outcome);
	}
	return g_steal_pointer(&outcomes);
}

gboolean journal_put_releases(const Journal *journal, const Package *package,
			      const GPtrArray *releases, GError **error)
{
	g_autofree char *question = release_list_name(package);
	g_autoptr(json_t) answer = json_array();

	for (guint i = 0; i < releases->len; i++) {
		const Release *release = releases->pdata[i];

		json_array_append_new(answer, json_pack("{s:o, s:I, s:b}", "version",
							json_text(release->version), "uploaded",
							(json_int_t)release->uploaded, "yanked",
							release->yanked));
	}
	return put(journal, question, answer, error);
}

gboolean journal_get_releases(const Journal *journal, const Package *package, GPtrArray **releases,
			      GError **error)
{
	g_autofree char *question = release_list_name(package);
	g_autoptr(json_t) answer = NULL;

	if (!get(journal, question, &answer, error))
		return FALSE;
	*releases = answer ? g_ptr_array_new_with_free_func((GDestroyNotify)release_free) : NULL;
	for (size_t i = 0; i < json_array_size(answer); i++) {
		const json_t *release = json_array_get(answer, i);

		g_ptr_array_add(
			*releases,
			release_new(json_get_text(release, "version"),
				    json_integer_value(json_object_get(release, "uploaded")),
				    json_is_true(json_object_get(release, "yanked"))));
	}
	return TRUE;
}

void resolution_clear(Resolution *resolution)
{
	g_clear_pointer(&resolution->manifest, manifest_unref);
	g_clear_pointer(&resolution->refusal, g_free);
}

static char *resolution_question(ResolutionKey key)
{
	static const char *const ways[] = {
		[MOVE_NEARBY] = "",
		[MOVE_IN_TIME] = " in time",
		[MOVE_AFRESH] = " afresh",
		[MOVE_AT_LEAST] = " at least",
	};

	if (!key.move)
		return g_strdup_printf("waypoint %u", key.waypoint);

	g_autofree char *from = manifest_hash(key.move->from);
	g_autofree char *towards = manifest_hash(key.move->towards);
	GString *question = g_string_new(NULL);

	g_string_printf(question, "move %s %s", from, towards);
	g_string_append(question, ways[key.move->way]);
	for (guint i = 0; i < key.move->pins->len; i++) {
		g_autofree char *pin = package_pin(key.move->pins->pdata[i]);

		g_string_append_printf(question, " %s", pin);
	}
	return g_string_free(question, FALSE);
}

gboolean journal_put_resolution(const Journal *journal, ResolutionKey key,
				const Resolution *resolution, GError **error)
{
	g_autofree char *question = resolution_question(key);
	g_autoptr(json_t) answer = resolution->manifest ? prepared_to_json(resolution->manifest)
							: json_pack("{s:o}", "refusal",
								    json_text(resolution->refusal));

	return put(journal, question, answer, error);
}

gboolean journal_get_resolution(const Journal *journal, ResolutionKey key, Resolution *resolution,
				GError **error)
{
	g_autofree char *question = resolution_question(key);
	g_autoptr(json_t) answer = NULL;

	if (!get(journal, question, &answer, error))
		return FALSE;
	resolution->refusal = g_strdup(json_get_text(answer, "refusal"));
	return resolution->refusal || read_manifest(answer, &resolution->manifest, error);
}

static char *laid_run_question(LaidRunKey key)
{
	return g_strdup_printf("laid %s %s %s %u", key.search, key.code, script_name(key.script),
			       key.repeat);
}

gboolean journal_put_laid_run(const Journal *journal, LaidRunKey key, const Outcome *outcome,
			      GError **error)
{
	g_autofree char *question = laid_run_question(key);

	return put_outcome(journal, question, outcome, error);
}

gboolean journal_get_laid_run(const Journal *journal, LaidRunKey key, Outcome **outcome,
			      GError **error)
{
	g_autofree char *question = laid_run_question(key);

	return get_outcome(journal, question, outcome, error);
}

gboolean journal_forget_laid_runs(const Journal *journal, const char *search, GError **error)
{
	const char *sql = "DELETE FROM answers WHERE bisection = ? AND instr(question, ?) = 1";
	g_autofree char *prefix = g_strdup_printf("laid %s ", search);

	return sql_run(journal->store, sql, SQL_VALUES(sql_integer(journal->id), sql_text(prefix)),
		       NULL, NULL, error);
}

static char *sequel_question(const Cause *cause, const Change *change)
{
	const Change *about = change ? change : ((const Blame *)cause->blames->pdata[0])->change;

	return g_strdup_printf("%s %s %s %s %s", change ? "upstream" : "reduced",
			       change_subject(about)->name, about->from ? about->from->version : "",
			       about->to ? about->to->version : "", cause->signature);
}

gboolean journal_put_sequel(const Journal *journal, const Cause *cause, const Change *change,
			    const json_t *found, GError **error)
{
	g_autofree char *question = sequel_question(cause, change);

	return put(journal, question, found, error);
}

gboolean journal_get_sequel(const Journal *journal, const Cause *cause, const Change *change,
			    json_t **found, GError **error)
{
	g_autofree char *question = sequel_question(cause, change);

	return get(journal, question, found, error);
}
