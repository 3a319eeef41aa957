/* A bisection's row in the store: found again or begun, and finished. */
#include "workflow/bisect/attempt.h"

#include "base/error.h"
#include "report/json/bisection.h"
#include "workflow/bundle/case.h"
#include "workflow/case/inputs.h"

/* A date is itself, whatever it resolves to today. */
static void describe_end(GString *text, const Environment *end)
{
	g_autofree char *hash = end && !end->date ? manifest_hash(end->manifest) : NULL;

	g_string_append_printf(text, "%s\n", hash ? hash : end ? end->label : "");
}

/* All that gives a run its meaning. Limits and extras are left out, so a resume may change them. */
static char *key_of(const Attempt *attempt, const Target *target)
{
	const BisectOptions *options = attempt->ends->options;
	const BuildOptions *build = attempt->ends->workspace->options;
	g_autofree char *with = build->requirements ? g_strjoinv("\n", build->requirements) : NULL;
	g_autofree char *inputs = case_inputs_hash(options->subject);
	const char *const words[] = {
		with, build->python, options->good_python, options->bad_python, inputs, target->hash
	};
	g_autoptr(GString) text = g_string_new(NULL);

	describe_end(text, attempt->ends->given_good);
	describe_end(text, attempt->ends->given_bad);
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		g_string_append_printf(text, "%s\n", words[i] ? words[i] : "");
	g_string_append_printf(text, "%g %d %d %d", build->timeout, options->seeks_fix,
			       attempt->mode.narrow, attempt->mode.manual);
	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

static gboolean find_journal(Attempt *attempt, const char *key, GError **error)
{
	const Context *context = attempt->ends->workspace->context;
	g_autoptr(GPtrArray) earlier = store_list_bisections(attempt->journal.store, key, error);

	if (!earlier)
		return FALSE;
	if (earlier->len > 0) {
		attempt->journal.id = ((StoredBisection *)earlier->pdata[0])->id;
	} else if (attempt->mode.manual) {
		g_set_error_literal(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
				    "the environments or the case have changed since `lastgood "
				    "bisect start`; restore them, or start again");
		return FALSE;
	} else if (attempt->mode.runs_spent == 0) {
		context_report(context, PROGRESS_WARNING,
			       "no earlier bisection has these ends and this case, so this one "
			       "starts from the beginning");
	}
	return TRUE;
}

gboolean attempt_open_journal(Attempt *attempt, const Target *target, GError **error)
{
	const BisectOptions *options = attempt->ends->options;
	g_autofree char *key = key_of(attempt, target);
	Journal *journal = &attempt->journal;

	if (options->dry_run)
		return TRUE;
	journal->store = workspace_store(attempt->ends->workspace, error);
	if (!journal->store || (options->resume && !find_journal(attempt, key, error)))
		return FALSE;

	g_autoptr(json_t) list = json_from_strv(options->arguments);
	g_autofree char *arguments = json_to_text(list, JSON_COMPACT);
	if (journal->id)
		return attempt->mode.manual ||
		       store_set_arguments(journal->store, journal->id, arguments, error);
	journal->id =
		store_begin_bisection(journal->store, key, arguments, attempt->mode.manual, error);
	return journal->id != 0 &&
	       bundle_case_note(journal, options->subject,
				attempt->ends->workspace->options->timeout, error);
}

gboolean attempt_store(const Attempt *attempt, const Bisection *result, GError **error)
{
	if (!attempt->journal.store)
		return TRUE;

	g_autoptr(json_t) json = bisection_to_json(result);
	g_autofree char *text = json_to_text(json, JSON_COMPACT);
	return store_finish_bisection(attempt->journal.store, attempt->journal.id, text, error);
}

GStrv bisect_latest_arguments(Workspace *workspace, gboolean manual, GError **error)
{
	Store *store = workspace_store(workspace, error);
	g_autoptr(GPtrArray) bisections = store ? store_list_bisections(store, NULL, error) : NULL;

	if (!bisections)
		return NULL;
	for (guint i = 0; i < bisections->len; i++) {
		const StoredBisection *bisection = bisections->pdata[i];

		if (bisection->manual == manual) {
			g_autoptr(json_t) arguments = json_loads(bisection->arguments, 0, NULL);

			return json_to_strv(arguments);
		}
	}
	g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT,
		    "no bisection %s was started in this folder; start one with `lastgood bisect %s"
		    "--good ENV --bad ENV`",
		    manual ? "by hand" : "that runs by itself", manual ? "start " : "");
	return NULL;
}
