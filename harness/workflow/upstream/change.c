#include "workflow/upstream/change.h"

#include "base/error.h"
#include "formats/python/project_urls.h"
#include "workflow/remote/questions.h"
#include "workflow/upstream/descent.h"
#include "workflow/upstream/source.h"

static gboolean check_change(const Change *change, GError **error)
{
	const char *obstacle = upstream_obstacle(change);

	return !obstacle || error_unavailable(error, "%s", obstacle);
}

static gboolean read_wheels(PackageCode *code, const Reopened *reopened, const Change *change,
			    const Proof *proof, GError **error)
{
	for (WhichRelease which = RELEASE_BEFORE; which <= RELEASE_AFTER; which++) {
		gboolean passes = (which == RELEASE_BEFORE) != reopened->options.seeks_fix;
		const Manifest *side = passes ? proof->passing : proof->failing;
		const Package *package = manifest_find(side, change->to->kind, change->to->name);

		code->wheels[which] = ask_wheel_files(reopened->workspace, side,
						      package ? package : change->to, error);
		if (!code->wheels[which])
			return FALSE;
	}
	return TRUE;
}

static const char *name_release(const PackageCode *code, WhichRelease which)
{
	const ReleaseCommit *release = &code->commits[which];

	return release->tag ? release->tag : release->commit;
}

static void add_links(Upstream *upstream, const PackageCode *code, const char *home)
{
	if (!home || !code->repository)
		return;
	upstream->comparison_link = project_urls_link_comparison(
		home, name_release(code, RELEASE_BEFORE), name_release(code, RELEASE_AFTER));
	if (!upstream->commit)
		return;
	upstream->commit_link = project_urls_link_commit(home, upstream->commit);
	upstream->pull_request_link = project_urls_link_pull_request(home, upstream->subject);
	if (!upstream->pull_request_link && upstream->merge_subject)
		upstream->pull_request_link =
			project_urls_link_pull_request(home, upstream->merge_subject);
}

static void give_whole_range(Upstream *upstream, const PackageCode *code)
{
	const char *before = code->commits[RELEASE_BEFORE].commit;
	const char *after = code->commits[RELEASE_AFTER].commit;
	g_autofree char *fork = repository_find_fork(code->repository, before, after);
	gboolean is_downgrade = g_strcmp0(fork, after) == 0;
	g_auto(GStrv) ids = repository_list_commits(code->repository, is_downgrade ? before : after,
						    is_downgrade ? after : before);

	for (char **id = ids; *id; id++)
		g_ptr_array_add(upstream->candidates, g_strdup(*id));
	if (ids[0])
		upstream->state = UPSTREAM_RANGE;
}

/* What is never laid over, beside compiled code. */
static char *name_withheld(const PackageCode *code)
{
	g_auto(GStrv) paths = wheels_list_differences(code->wheels[RELEASE_BEFORE],
						      code->wheels[RELEASE_AFTER], FALSE);

	for (char **path = paths; *path; path++) {
		if (package_code_states_version(code, *path))
			return g_strdup_printf("its metadata, or %s, which states its version and "
					       "so is never swapped",
					       *path);
	}
	return g_strdup("its version number or metadata");
}

static void explain_elsewhere(Upstream *upstream, const PackageCode *code, const char *compiled,
			      gboolean has_company)
{
	g_autofree char *own =
		compiled ? g_strconcat("its compiled code, ", compiled, NULL) : name_withheld(code);

	upstream_explain(
		upstream,
		"Swapping its Python files does not change the result, so the cause is %s%s",
		has_company ? "a package that had to change with it, or " : "", own);
}

/* For a search that ended with neither commits nor lines. */
static void explain_nothing(Upstream *upstream, const PackageCode *code, const Proof *proof)
{
	g_autoptr(GPtrArray) changes = manifest_diff(proof->passing, proof->failing);
	g_auto(GStrv) paths = wheels_list_differences(code->wheels[RELEASE_BEFORE],
						      code->wheels[RELEASE_AFTER], TRUE);
	g_autofree char *compiled =
		paths[0] ? g_strdup_printf("which cannot be swapped without a build (%s%s)",
					   paths[0], paths[1] ? " and more" : "")
			 : NULL;

	if (upstream->cause_is == CAUSE_ELSEWHERE)
		explain_elsewhere(upstream, code, compiled, changes->len > 1);
	else if (upstream->cause_is == CAUSE_IN_FILES)
		upstream_explain(
			upstream,
			"Its Python files bring the change, but their %u hunks depend on each "
			"other too much to be narrowed",
			upstream->hunks);
	else
		upstream_explain(upstream,
				 "The Python files of each release fail to run in the other "
				 "release's environment%s%s",
				 compiled ? ". The cause may be its compiled code, " : "",
				 compiled ? compiled : "");
	if (code->repository && (compiled || upstream->cause_is != CAUSE_ELSEWHERE))
		give_whole_range(upstream, code);
}

static Upstream *descend(const Reopened *reopened, const UpstreamRequest *request,
			 const Cause *cause, const Blame *blame, GError **error)
{
	const Context *context = reopened->workspace->context;
	const Change *change = blame->change;
	g_auto(Proof) proof = { 0 };
	g_auto(Source) source = SOURCE_INIT;
	g_auto(PackageCode) code = { 0 };

	if (!check_change(change, error) ||
	    !proof_load(&proof, &reopened->journal, cause, blame, error) ||
	    !read_wheels(&code, reopened, change, &proof, error) ||
	    !source_find(&source, context, request, change->to->name, &code, error))
		return NULL;
	/* The wheels take many runs, which the user may rather spend with a repository. */
	if (source.absence)
		context_report(context, PROGRESS_EVENT, "%s", source.absence);
	context_report(context, PROGRESS_EVENT,
		       "Searching the %s of %s from %s to %s on the target %s",
		       code.repository ? "commits" : "wheels", change->to->name,
		       change->from->version, change->to->version, reopened->target->name);

	Upstream *upstream = descent_run(reopened, request, blame, &proof, &code, error);
	if (!upstream)
		return NULL;
	if (upstream->state == UPSTREAM_UNAVAILABLE && !upstream->cut_short)
		explain_nothing(upstream, &code, &proof);
	if (upstream->state == UPSTREAM_WHEELS && code.repository)
		upstream_explain(upstream,
				 "No commit that adds these lines was found. The build may "
				 "have made them, or the repository lacks the last commits "
				 "of the release");
	if (source.absence)
		upstream_explain(upstream, "%s", source.absence);
	add_links(upstream, &code, source.home);
	return upstream;
}

Upstream *change_descend(const Reopened *reopened, const UpstreamRequest *request,
			 const Cause *cause, const Blame *blame, GError **error)
{
	g_autoptr(GError) failure = NULL;
	Upstream *upstream = descend(reopened, request, cause, blame, &failure);

	if (upstream || !may_try_again(&failure, error))
		return upstream;
	upstream = upstream_new();
	upstream_explain(upstream, "%s", failure->message);
	return upstream;
}
