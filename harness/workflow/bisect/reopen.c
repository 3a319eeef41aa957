#include "workflow/bisect/reopen.h"

#include "base/error.h"
#include "base/secrets.h"
#include "formats/records/target_file.h"
#include "model/tests.h"
#include "workflow/bundle/case.h"
#include "workflow/environment/environment.h"
#include "workflow/history/history.h"

void reopened_free(Reopened *reopened)
{
	g_free(reopened->id);
	bisection_free(reopened->result);
	bisect_request_free(reopened->request);
	case_free(reopened->subject);
	target_free(reopened->target);
	g_free(reopened);
}

BisectRequest *reopen_request(Workspace *workspace, const char *id, GError **error)
{
	g_autoptr(Entry) entry = history_find_bisection(workspace, id, error);

	return entry ? store_load_request(workspace->store, entry->number, error) : NULL;
}

static gboolean check_usable(const Reopened *reopened, GError **error)
{
	const BisectRequest *request = reopened->request;

	if (!verdict_is_answer(reopened->result->verdict))
		return error_refuse(error, "%s found no cause (%s), and this command needs one",
				    reopened->id, verdict_name(reopened->result->verdict));
	if (!request->subject && !request->command)
		return error_refuse(error, "%s names no case to run; bisect again with one",
				    reopened->id);
	if (request->command_is_masked)
		return error_refuse(error,
				    "the command of %s held a secret, which is not stored; pass it "
				    "in a variable instead, and bisect again",
				    reopened->id);
	return TRUE;
}

static gboolean compare_files(Reopened *reopened, GError **error)
{
	g_autoptr(Job) job = workspace_make_job(reopened->workspace, reopened->subject,
						reopened->target, SCRIPT_FAILING, NULL);
	g_autofree char *edited = NULL;

	if (!bundle_case_find_edit(&reopened->journal, job, FALSE, &edited, error))
		return FALSE;
	if (edited)
		context_report(reopened->workspace->context, PROGRESS_WARNING,
			       "%s has changed since %s; continuing with the file as it is now",
			       edited, reopened->id);
	reopened->runs_stand = !edited && !reopened->request->manual;
	return TRUE;
}

static gboolean has_stand_in(const Manifest *end)
{
	for (guint i = 0; end && i < end->packages->len; i++) {
		const Package *package = end->packages->pdata[i];

		if (package->kind == KIND_VARIABLE &&
		    g_regex_match_simple(SECRET_STAND_IN, package->version, G_REGEX_RAW, 0))
			return TRUE;
	}
	return FALSE;
}

/* The store has no secrets, so the workspace must read them from the user's own ends again. */
static gboolean recover_secrets(const Reopened *reopened, GError **error)
{
	const char *const ends[] = { reopened->options.good, reopened->options.bad };
	g_autoptr(Manifest) bad = NULL;
	g_autoptr(Manifest) good = NULL;

	if (!journal_get_ends(&reopened->journal, &bad, &good, error))
		return FALSE;
	for (size_t i = 0; (has_stand_in(bad) || has_stand_in(good)) && i < G_N_ELEMENTS(ends);
	     i++) {
		if (ends[i])
			environment_free(environment_load_public(reopened->workspace, ends[i], NULL,
								 reopened->subject, NULL));
	}
	return TRUE;
}

Reopened *reopen_bisection(Workspace *workspace, const char *id, GError **error)
{
	g_autoptr(Entry) entry = history_find_bisection(workspace, id, error);
	g_autoptr(Reopened) reopened = g_new0(Reopened, 1);

	if (!entry)
		return NULL;
	reopened->workspace = workspace;
	reopened->journal = (Journal){ workspace->store, entry->number };
	reopened->id = entry_id(entry->kind, entry->number);
	reopened->result = history_load_bisection(workspace->store, entry, error);
	if (!reopened->result)
		return NULL;
	reopened->request = store_load_request(workspace->store, entry->number, error);
	if (!reopened->request || !check_usable(reopened, error))
		return NULL;

	reopened->subject = bisect_load_case(reopened->request, error);
	reopened->target = reopened->subject ? target_load(reopened->subject->target, error) : NULL;
	if (!reopened->target)
		return NULL;
	reopened->options = bisect_options_for(reopened->request, reopened->subject, NULL);
	if (!compare_files(reopened, error) || !recover_secrets(reopened, error))
		return NULL;
	return g_steal_pointer(&reopened);
}

/* One of the cause's tests that failed in its way without the rest of the suite; or NULL. */
static const char *find_lone_test(const GPtrArray *runs, const Cause *cause)
{
	for (guint i = 0; i < runs->len; i++) {
		const TestResults *tests = ((const Outcome *)runs->pdata[i])->tests;

		for (char **id = cause->tests; tests && tests->partial && id && *id; id++) {
			const TestResult *test = tests_find(tests, *id);

			if (test && test->failure &&
			    g_strcmp0(test->failure->signature, cause->signature) == 0)
				return *id;
		}
	}
	return NULL;
}

gboolean proof_load(Proof *proof, const Journal *journal, const Cause *cause, const Blame *blame,
		    GError **error)
{
	proof->passing = journal_load_environment(journal, blame->good.environment, error);
	if (proof->passing)
		proof->failing = journal_load_environment(journal, blame->bad.environment, error);

	g_autoptr(GPtrArray) runs =
		proof->failing ? journal_list_runs(journal, proof->failing, SCRIPT_FAILING, error)
			       : NULL;
	if (!runs)
		return FALSE;

	const char *lone = find_lone_test(runs, cause);
	proof->in_company = !lone && cause->tests && cause->tests[0];
	proof->test = g_strdup(proof->in_company ? cause->tests[0] : lone);
	return TRUE;
}

void proof_clear(Proof *proof)
{
	manifest_unref(proof->passing);
	manifest_unref(proof->failing);
	g_free(proof->test);
}
