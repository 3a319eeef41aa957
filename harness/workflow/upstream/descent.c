#include "workflow/upstream/descent.h"

#include "base/error.h"
#include "workflow/bisect/driver.h"
#include "workflow/upstream/path.h"

typedef struct {
	const Reopened *reopened;
	const PackageCode *code;
	Search *search;
	char *hash;       /* under which its runs are kept */
	GHashTable *laid; /* the GTree for each Request that is to run */
	char *lack;       /* why the files of some commit could not be had; or NULL */
} Descent;

static void descent_clear(Descent *descent)
{
	search_free(descent->search);
	g_free(descent->hash);
	g_free(descent->lack);
	g_hash_table_unref(descent->laid);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Descent, descent_clear)

/* A commit may need a package that one release has dropped, or the other does not have yet. */
static Manifest *make_base(const Manifest *own, const Manifest *other)
{
	g_autoptr(Manifest) base = manifest_copy(own);

	for (guint i = 0; i < other->packages->len; i++) {
		const Package *package = other->packages->pdata[i];

		if (package->kind == KIND_PYPI && !manifest_find_distribution(own, package->name))
			manifest_put(base, package_ref(package));
	}
	return manifest_ref(base->packages->len > own->packages->len ? base : own);
}

static char *hash_search(const Descent *descent, const Blame *blame, const Proof *proof)
{
	const Reopened *reopened = descent->reopened;
	g_autoptr(Job) job = workspace_make_job(reopened->workspace, reopened->subject,
						reopened->target, SCRIPT_FAILING, proof->failing);
	g_autofree char *failing = job_hash(job);
	g_autofree char *passing = manifest_hash(proof->passing);
	const Code *releases = descent->code->releases;
	g_autofree char *text = g_strjoin(
		"\n", failing, passing, blame->change->to->name, proof->test ? proof->test : "",
		releases[RELEASE_BEFORE].name, releases[RELEASE_AFTER].name, NULL);

	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

/* In the order in which they ended, but for those of an outage. */
static gboolean inherit_runs(const Descent *descent, const Blame *blame, const Proof *proof,
			     GError **error)
{
	const Reopened *reopened = descent->reopened;
	guint repeats[2][2] = { { 0 } };

	for (guint i = 0; i < reopened->result->trials->len; i++) {
		const Trial *trial = reopened->result->trials->pdata[i];
		gboolean is_good = trial->environment == blame->good.environment;
		g_autoptr(Outcome) outcome = NULL;

		if (!is_good && trial->environment != blame->bad.environment)
			continue;

		const RunKey key = { is_good ? proof->passing : proof->failing, trial->script,
				     repeats[is_good][trial->script]++ };
		if (!journal_get_run(&reopened->journal, key, &outcome, error))
			return FALSE;
		if (outcome && !trial->taken_back && (proof->test || !outcome->tests))
			search_inherit_run(descent->search, is_good, trial->script, outcome);
	}
	return TRUE;
}

static LaidRunKey key_of(const Descent *descent, const Request *request)
{
	return (LaidRunKey){ descent->hash, request->laying ? request->laying->key : request->label,
			     request->script, request->repeat };
}

/* Answers it from the journal, or because its files cannot be had; or else adds it to `open`. */
static gboolean prepare_run(Descent *descent, const Request *request, GPtrArray *open,
			    GError **error)
{
	g_autoptr(Outcome) outcome = NULL;
	g_autoptr(GError) lack = NULL;

	if (!journal_get_laid_run(&descent->reopened->journal, key_of(descent, request), &outcome,
				  error))
		return FALSE;
	if (outcome) {
		search_recall_run(descent->search, request, outcome);
		return TRUE;
	}

	GTree *laid =
		request->laying ? package_code_lay(descent->code, request->laying, &lack) : NULL;
	if (lack) {
		g_free(descent->lack);
		descent->lack = g_strdup(lack->message);
		outcome = outcome_new_untestable(lack->message);
		search_answer_run(descent->search, request, outcome);
		return TRUE;
	}
	if (laid)
		g_hash_table_insert(descent->laid, (void *)request, laid);
	g_ptr_array_add(open, (void *)request);
	return TRUE;
}

static GPtrArray *list_hunks(const Descent *descent, const Request *request, GError **error)
{
	g_autoptr(GPtrArray) changes =
		package_code_compare(descent->code, request->from, request->to);

	return package_code_hunks(descent->code, changes, error);
}

static gboolean look_up(const Descent *descent, const Request *request, GError **error)
{
	g_autoptr(GPtrArray) list =
		request->kind == REQUEST_HUNKS
			? list_hunks(descent, request, error)
			: path_between(descent->reopened->workspace->context, descent->code,
				       request->from, request->to, request->kind == REQUEST_BRANCH,
				       error);

	if (list)
		search_answer_list(descent->search, request, list);
	return list != NULL;
}

static void finish_job(const Driver *driver, const Request *request, Job *job)
{
	const Descent *descent = driver->data;
	MeasureKind measure = driver->options->measure.kind;

	g_hash_table_steal_extended(descent->laid, request, NULL, (void **)&job->laid);
	job->traces = request->purpose == PURPOSE_ENDS && request->script == SCRIPT_FAILING &&
		      measure != MEASURE_TIME && measure != MEASURE_MEMORY;
}

/* A run that could not start is not recorded, since the user may fix that and resume. */
static const Trial *answer(const Driver *driver, const Request *request, const Outcome *outcome,
			   GError **error)
{
	const Descent *descent = driver->data;

	if (outcome->started && !journal_put_laid_run(&descent->reopened->journal,
						      key_of(descent, request), outcome, error))
		return NULL;
	return search_answer_run(descent->search, request, outcome);
}

static gboolean drive(Descent *descent, gboolean by_test, gint64 deadline, GError **error)
{
	const Driver driver = {
		.workspace = descent->reopened->workspace,
		.options = &descent->reopened->options,
		.by_test = by_test,
		.noun = "code",
		.finish_job = finish_job,
		.answer = answer,
		.data = descent,
	};

	while (context_check(driver.workspace->context, error)) {
		g_autoptr(GPtrArray) requests = search_next(descent->search);
		g_autoptr(GPtrArray) open = g_ptr_array_new();

		if (requests->len == 0)
			return TRUE;
		for (guint i = 0; i < requests->len; i++) {
			const Request *request = requests->pdata[i];

			if (request->kind == REQUEST_RUN
				    ? !prepare_run(descent, request, open, error)
				    : !look_up(descent, request, error))
				return FALSE;
		}
		if (open->len > 0 && deadline && g_get_monotonic_time() >= deadline)
			search_stop(descent->search);
		else if (!driver_run(&driver, open, error))
			return FALSE;
	}
	return FALSE;
}

static Search *start_search(const Reopened *reopened, const UpstreamRequest *request,
			    const Proof *proof, const UpstreamOptions *below)
{
	const BisectOptions *options = &reopened->options;

	return search_new(&(SearchOptions){
		.good = proof->passing,
		.bad = proof->failing,
		.seeks_fix = options->seeks_fix,
		.has_twin = options->subject->scripts[SCRIPT_TWIN] != NULL,
		.by_test = proof->test != NULL,
		.signature = bisect_sought_signature(options),
		.measure = options->measure,
		.width = driver_width(reopened->workspace, options),
		.max_runs = request->max_runs,
		.upstream = below,
	});
}

static gboolean deviates(const PackageCode *code, WhichRelease which)
{
	return code->repository && code->deviations[which]->len > 0;
}

Upstream *descent_run(const Reopened *reopened, const UpstreamRequest *request, const Blame *blame,
		      const Proof *proof, const PackageCode *code, GError **error)
{
	MeasureKind measure = reopened->options.measure.kind;
	gboolean is_fix = reopened->options.seeks_fix;
	g_autoptr(Manifest) passing = make_base(proof->passing, proof->failing);
	g_autoptr(Manifest) failing = make_base(proof->failing, proof->passing);
	const UpstreamOptions below = {
		.bases = { is_fix ? failing : passing, is_fix ? passing : failing },
		.releases = { code->repository ? &code->releases[RELEASE_BEFORE] : NULL,
			      code->repository ? &code->releases[RELEASE_AFTER] : NULL },
		.deviates = { deviates(code, RELEASE_BEFORE), deviates(code, RELEASE_AFTER) },
		.test = proof->test,
		.in_company = proof->in_company,
		.is_coupled = blame->coupled,
	};
	g_auto(Descent) descent = {
		.reopened = reopened,
		.code = code,
		.search = start_search(reopened, request, proof, &below),
		.laid = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_tree_unref),
	};

	descent.hash = hash_search(&descent, blame, proof);
	if (!request->resume && !journal_forget_laid_runs(&reopened->journal, descent.hash, error))
		return NULL;
	/* Time and memory that were measured on another day cannot be compared with today's. */
	if (reopened->runs_stand && measure != MEASURE_TIME && measure != MEASURE_MEMORY &&
	    !inherit_runs(&descent, blame, proof, error))
		return NULL;
	if (!drive(&descent, proof->test != NULL, request->deadline, error))
		return NULL;

	Upstream *upstream = search_upstream_result(descent.search);
	if (descent.lack && upstream->state != UPSTREAM_COMMIT)
		upstream_explain(upstream, "Some commits could not be read: %s", descent.lack);
	return upstream;
}
