#include "workflow/reduce/trying.h"

#include "base/error.h"

/* A cut can make a loop endless, so a candidate gets little more time than those before it took. */
static const double patience = 4;
static const double spare_seconds = 20;

void tried_free(Tried *tried)
{
	if (!tried)
		return;
	json_decref(tried->described);
	g_ptr_array_unref(tried->failing);
	g_ptr_array_unref(tried->passing);
	g_free(tried);
}

const Outcome *tried_failure(const Tried *tried)
{
	for (guint i = tried->failing->len; i-- > 0;) {
		if (((const Outcome *)tried->failing->pdata[i])->status == STATUS_FAIL)
			return tried->failing->pdata[i];
	}
	return NULL;
}

char *tried_path(const Tried *tried, const char *below)
{
	return g_build_filename(json_get_text(tried->described, "folder"), below, NULL);
}

/* It runs as the finished case will: from a folder of its own, and in an empty one. */
static Case *make_case(const Case *original, const char *folder)
{
	Case *subject = case_new(original->name);

	g_free(subject->target);
	subject->target = g_strdup(original->target);
	subject->pattern = g_strdup(original->pattern);
	subject->timeout = original->timeout;
	subject->devices = original->devices;
	subject->folder = g_strdup(folder);
	subject->scripts[SCRIPT_FAILING] = g_build_filename(folder, "failing.py", NULL);
	g_free(subject->hash);
	subject->hash = g_strdup(folder);
	return subject;
}

static void confine(Job *job, char **folders)
{
	g_autoptr(GStrvBuilder) writable = g_strv_builder_new();

	g_strv_builder_addv(writable, (const char **)job->place.shared);
	g_strv_builder_addv(writable, (const char **)folders);
	g_strfreev(job->place.shared);
	job->place.shared = g_strv_builder_end(writable);
	job->confined = TRUE;
}

static Outcome *run(const Trier *trier, const Case *subject, const Manifest *side, GError **error)
{
	const Reopened *reopened = trier->original->reopened;
	Executor *executor = reopened->workspace->executor;
	g_autoptr(Job) job = workspace_make_job(reopened->workspace, subject, reopened->target,
						SCRIPT_FAILING, side);
	Submission submission = { .job = job };
	Submission *ended;

	g_clear_pointer(&job->place.label, g_free);
	if (!trier->has_no_view)
		confine(job, trier->folders);
	if (trier->longest > 0 && !outcome_timed_out(trier->question.failure))
		job->timeout = MIN(job->timeout, patience * trier->longest + spare_seconds);
	executor->submit(executor, &submission);
	return executor->wait(executor, &ended, error);
}

static gboolean do_without_view(Trier *trier, GError **error)
{
	if (!trier->may_go_without_view)
		return error_refuse(error, JOB_NO_VIEW
				    ", and a cut-down script can do damage that the whole "
				    "did not, as with a path that has lost its last part. "
				    "If this machine can take that, add --without-view");
	context_report(trier->original->reopened->workspace->context, PROGRESS_WARNING,
		       JOB_NO_VIEW ", so the cut-down scripts run in your real folders");
	trier->has_no_view = TRUE;
	return TRUE;
}

static gboolean add_run(Trier *trier, const Case *subject, const Manifest *side,
			GPtrArray *outcomes, GError **error)
{
	g_autoptr(Outcome) outcome = run(trier, subject, side, error);

	if (!outcome)
		return FALSE;
	if (!outcome->started && g_strcmp0(outcome->reason, JOB_NO_VIEW) == 0)
		return do_without_view(trier, error);
	trier->runs += outcome->started;
	g_ptr_array_add(outcomes, g_steal_pointer(&outcome));
	return TRUE;
}

static void note_time(Trier *trier, const GPtrArray *outcomes)
{
	for (guint i = 0; i < outcomes->len; i++)
		trier->longest =
			MAX(trier->longest, ((const Outcome *)outcomes->pdata[i])->seconds);
}

Tried *trier_try(Trier *trier, json_t *described, const char *part, ShrinkClaim claim, Sides sides,
		 GError **error)
{
	const Reopened *reopened = trier->original->reopened;
	g_autoptr(Tried) tried = g_new(Tried, 1);

	tried->described = json_incref(described);
	tried->failing = g_ptr_array_new_with_free_func((GDestroyNotify)outcome_unref);
	tried->passing = g_ptr_array_new_with_free_func((GDestroyNotify)outcome_unref);

	g_autofree char *folder = tried_path(tried, part);
	g_autoptr(Case) subject = make_case(reopened->subject, folder);

	tried->verdict = shrink_judge(&trier->question, claim, tried->failing, tried->passing);
	while (tried->verdict == SHRINK_RUN_FAILING || tried->verdict == SHRINK_RUN_PASSING) {
		gboolean fails = tried->verdict == SHRINK_RUN_FAILING;

		context_report(reopened->workspace->context, PROGRESS_ACTIVITY,
			       "Run %u, on the %s side", trier->runs + 1,
			       fails ? "failing" : "passing");
		if (!add_run(trier, subject, fails ? sides.failing : sides.passing,
			     fails ? tried->failing : tried->passing, error))
			return NULL;
		tried->last_side = tried->verdict;
		tried->verdict =
			shrink_judge(&trier->question, claim, tried->failing, tried->passing);
	}
	if (tried->verdict == SHRINK_HOLDS) {
		note_time(trier, tried->failing);
		note_time(trier, tried->passing);
	} else {
		trier->question.rejections[tried->last_side]++;
	}
	return g_steal_pointer(&tried);
}
