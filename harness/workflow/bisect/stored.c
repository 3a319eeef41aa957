/* A bisection's row in the store: found again or begun, and finished. */
#include "workflow/bisect/attempt.h"

#include "base/error.h"
#include "report/json/bisection.h"
#include "workflow/bundle/case.h"
#include "workflow/case/inputs.h"

/* A date is identified by its label, since it may resolve differently on another day. */
static void describe_end(GString *text, const Environment *end)
{
	g_autofree char *hash = end && !end->date ? manifest_hash(end->manifest) : NULL;

	g_string_append_printf(text, "%s\n", hash ? hash : end ? end->label : "");
}

static void describe_judging(GString *text, const BisectOptions *options)
{
	const Measure *measure = &options->measure;

	for (char **name = options->compared; name && *name; name++)
		g_string_append_printf(text, "compare %s %g %g\n", *name,
				       measure->tolerance.relative, measure->tolerance.absolute);
	if (measure->kind == MEASURE_MEMORY)
		g_string_append_printf(text, "memory %g\n", measure->factor);
	if (options->junit_file)
		g_string_append_printf(text, "junit %s\n", options->junit_file);
}

/*
 * A bisection by hand runs no target's check, so it keeps the hashes that the built-in targets had
 * at first, and can be resumed after lastgood changes them.
 */
static const char *hash_for_key(const Attempt *attempt, const Target *target)
{
	static const char *const first_hashes[][2] = {
		{ "tpu", "aaf638aea73292f3d21f0a7cbd7abc2c63b46105d245b02c15a52d570ee70e92" },
		{ "xla-cpu", "01886ab46b9d7a5af6c28377ae177f79279af605b89bf5878c54cb0dce2f9a5d" },
	};

	for (size_t i = 0; attempt->mode.manual && i < G_N_ELEMENTS(first_hashes); i++) {
		if (g_str_equal(attempt->ends->options->subject->target, first_hashes[i][0]))
			return first_hashes[i][1];
	}
	return target->hash;
}

/*
 * All that gives a run its meaning, but for the indexes, which are stored beside the key. Limits
 * and extras are left out, so that a resume may change them. Keys are stored, so a change to this
 * text would keep every earlier bisection from resuming.
 */
static char *key_of(const Attempt *attempt, const Target *target)
{
	const BisectOptions *options = attempt->ends->options;
	const BuildOptions *build = attempt->ends->workspace->options;
	g_autofree char *with = build->requirements ? g_strjoinv("\n", build->requirements) : NULL;
	g_autofree char *inputs = case_inputs_hash(options->subject);
	const char *const words[] = { with,
				      build->python,
				      options->good_python,
				      options->bad_python,
				      inputs,
				      hash_for_key(attempt, target) };
	g_autoptr(GString) text = g_string_new(NULL);

	describe_end(text, attempt->ends->given_good);
	describe_end(text, attempt->ends->given_bad);
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		g_string_append_printf(text, "%s\n", words[i] ? words[i] : "");
	for (char **path = build->shared; path && *path; path++)
		g_string_append_printf(text, "share %s\n", *path);
	describe_judging(text, options);
	g_string_append_printf(text, "%g %d %d %d", build->timeout, options->seeks_fix,
			       attempt->mode.narrow, attempt->mode.manual);
	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

/* `other` is a bisection that has the same key but other indexes, or NULL. */
static gboolean start_afresh(const Attempt *attempt, const StoredBisection *other,
			     const char *indexes, GError **error)
{
	const Context *context = attempt->ends->workspace->context;

	if (attempt->mode.manual && other)
		error_refuse(error,
			     "the index has changed since `lastgood bisect start`, from %s to %s; "
			     "go back to it, or start again",
			     other->indexes, indexes);
	else if (attempt->mode.manual)
		error_refuse(error, "the environments or the case have changed since `lastgood "
				    "bisect start`; restore them, or start again");
	else if (attempt->mode.runs_spent == 0 && other)
		context_report(context, PROGRESS_WARNING,
			       "the earlier bisection used %s, and this one uses %s, so it starts "
			       "from the beginning",
			       other->indexes, indexes);
	else if (attempt->mode.runs_spent == 0)
		context_report(
			context, PROGRESS_WARNING,
			"no earlier bisection has these environments and this case, so this one "
			"starts from the beginning");
	return !attempt->mode.manual;
}

static gboolean start_after_edit(const Attempt *attempt, const char *edited, GError **error)
{
	if (attempt->mode.manual)
		error_refuse(
			error,
			"%s has changed since `lastgood bisect start`; restore it, or start again",
			edited);
	else if (attempt->mode.runs_spent == 0)
		context_report(
			attempt->ends->workspace->context, PROGRESS_WARNING,
			"%s has changed since the earlier bisection, so this one starts from "
			"the beginning",
			edited);
	return !attempt->mode.manual;
}

/* Leaves the journal's id at 0 if there is nothing to resume. `job` may be NULL. */
static gboolean resume_journal(Attempt *attempt, const Job *job, const char *key,
			       const char *indexes, GError **error)
{
	Journal *journal = &attempt->journal;
	gboolean manual = attempt->mode.manual;
	g_autoptr(GPtrArray) earlier = store_list_bisections(journal->store, key, error);
	g_autofree char *edited = NULL;

	if (!earlier)
		return FALSE;

	/* By hand only the latest counts, since the user is reporting on the trial that it gave. */
	for (guint i = 0; i < earlier->len && (i == 0 || !manual); i++) {
		const StoredBisection *stored = earlier->pdata[i];
		const BisectRequest *request =
			manual ? stored->request : attempt->ends->options->request;

		if (stored->indexes && strcmp(stored->indexes, indexes) != 0)
			continue;
		g_clear_pointer(&edited, g_free);
		if (job && !bundle_case_find_edit(&(Journal){ journal->store, stored->id }, job,
						  !manual, &edited, error))
			return FALSE;
		if (edited)
			continue;
		journal->id = stored->id;
		return store_resume_bisection(journal->store, journal->id, indexes, request, error);
	}
	if (edited)
		return start_after_edit(attempt, edited, error);
	return start_afresh(attempt, earlier->len > 0 ? earlier->pdata[0] : NULL, indexes, error);
}

/* NULL for a bisection by hand that names no case, since none of the files here is known to run. */
static Job *make_job(const Attempt *attempt, const Target *target)
{
	const Case *subject = attempt->ends->options->subject;

	if (subject->command && g_str_equal(subject->name, UNNAMED_CASE))
		return NULL;
	return workspace_make_job(attempt->ends->workspace, subject, target, SCRIPT_FAILING, NULL);
}

gboolean attempt_open_journal(Attempt *attempt, const Target *target, GError **error)
{
	const BisectOptions *options = attempt->ends->options;
	Workspace *workspace = attempt->ends->workspace;
	Journal *journal = &attempt->journal;

	if (options->dry_run)
		return TRUE;
	journal->store = workspace_store(workspace, error);
	if (!journal->store)
		return FALSE;

	g_autoptr(Job) job = make_job(attempt, target);
	g_autofree char *key = key_of(attempt, target);
	g_autofree char *indexes = tools_index_identity(workspace->tools, error);

	if (!indexes || (options->resume && !resume_journal(attempt, job, key, indexes, error)))
		return FALSE;
	if (journal->id)
		return TRUE;
	journal->id = store_begin_bisection(journal->store, key, indexes, options->request, error);
	return journal->id != 0 &&
	       bundle_case_note(journal, options->subject, job, workspace->options->timeout, error);
}

gboolean attempt_store(const Attempt *attempt, const Bisection *result, GError **error)
{
	if (!attempt->journal.store)
		return TRUE;

	g_autoptr(json_t) json = bisection_to_json(result);
	g_autofree char *text = json_to_text(json, JSON_COMPACT);
	return store_finish_bisection(attempt->journal.store, attempt->journal.id, text, error);
}

BisectRequest *bisect_latest_request(Workspace *workspace, gboolean manual, GError **error)
{
	Store *store = workspace_store(workspace, error);
	g_autoptr(GPtrArray) bisections = store ? store_list_bisections(store, NULL, error) : NULL;

	if (!bisections)
		return NULL;
	for (guint i = 0; i < bisections->len; i++) {
		StoredBisection *bisection = bisections->pdata[i];

		if (bisection->request->manual == manual)
			return g_steal_pointer(&bisection->request);
	}
	error_refuse(
		error,
		"no bisection %s was started in this folder; start one with `lastgood bisect %s"
		"--good ENV --bad ENV`",
		manual ? "by hand" : "that runs by itself", manual ? "start " : "");
	return NULL;
}
