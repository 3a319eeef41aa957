#include "workflow/bisect/old_code.h"

#include "base/error.h"
#include "base/file.h"
#include "base/git/git.h"
#include "formats/environments/project.h"
#include "formats/records/target_file.h"
#include "model/tests.h"
#include "workflow/environment/form.h"

enum {
	NAMED_TESTS = 3
};

/* The good end's revision, written out. */
typedef struct {
	const Ends *ends;
	gboolean by_test;
	Bisection *result;
	char *commit;
	char *top; /* of the user's work tree */
	char *copy;
} OldCode;

static void old_code_clear(OldCode *old)
{
	if (old->copy)
		file_remove_tree(old->copy, NULL);
	g_free(old->commit);
	g_free(old->top);
	g_free(old->copy);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OldCode, old_code_clear)

static gboolean is_from_git(const char *argument, const Manifest *given)
{
	return argument && !given && form_is(argument, FORM_REVISION);
}

void old_code_announce(const Ends *ends)
{
	const BisectOptions *options = ends->options;

	if (!is_from_git(options->good, options->good_manifest) &&
	    !is_from_git(options->bad, options->bad_manifest))
		return;

	g_autofree char *head = git_find_commit("HEAD");

	context_report(
		ends->workspace->context, PROGRESS_EVENT,
		"Every run has today's code: commit %.7s, with any changes that you have not "
		"committed. The ends give only the packages",
		head ? head : "HEAD");
}

/* A path outside the work tree stays as it is. */
static char *relocate(const OldCode *old, const char *path)
{
	const char *rest = path ? path_below(path, old->top) : NULL;

	return rest ? g_build_filename(old->copy, rest, NULL) : g_strdup(path);
}

static Manifest *relocate_checkouts(const OldCode *old, const Manifest *end)
{
	Manifest *manifest = manifest_copy(end);

	for (guint i = 0; i < end->packages->len; i++) {
		const Package *pin = end->packages->pdata[i];
		g_autofree char *folder = project_folder_of(pin);
		g_autofree char *moved = relocate(old, folder);

		if (!folder)
			continue;

		Package *earlier = project_pin(moved);

		manifest_remove(manifest, pin->kind, pin->name);
		if (earlier)
			manifest_put(manifest, earlier);
	}
	return manifest;
}

/* NULL if the revision lacks the script, or the folder to run in. A case's folder stays today's. */
static Job *make_job(const OldCode *old, const Target *target, const Manifest *end)
{
	Case subject = *old->ends->options->subject;
	char **script = &subject.scripts[SCRIPT_FAILING];
	g_autofree char *directory = subject.directory = relocate(old, subject.directory);
	g_autofree char *moved = *script =
		subject.folder ? g_strdup(*script) : relocate(old, *script);
	g_autofree char *hash = subject.hash = g_strconcat(subject.hash, old->copy, NULL);
	g_auto(GStrv) command = subject.command = g_strdupv(subject.command);

	if ((moved && !g_file_test(moved, G_FILE_TEST_EXISTS)) ||
	    (directory && !g_file_test(directory, G_FILE_TEST_IS_DIR)))
		return NULL;
	for (char **word = command; word && *word; word++) {
		g_autofree char *typed = *word;

		*word = relocate(old, typed);
	}

	g_autoptr(Manifest) manifest = relocate_checkouts(old, end);
	Job *job = workspace_make_job(old->ends->workspace, &subject, target, SCRIPT_FAILING,
				      manifest);

	job->junit_file = g_strdup(old->ends->options->junit_file);
	job->by_test = old->by_test && !job->junit_file;
	return job;
}

static Outcome *run(const OldCode *old, const Manifest *end, const char *label, GError **error)
{
	Workspace *workspace = old->ends->workspace;
	g_autoptr(Target) target = target_load(old->ends->options->subject->target, error);

	if (!target)
		return NULL;

	g_autoptr(Job) job = make_job(old, target, end);
	Submission submission = { .job = job };
	Submission *ended;

	if (!job)
		return outcome_new_untestable(
			"that commit lacks the script, or the folder to run it in");
	context_report(workspace->context, PROGRESS_EVENT, "Running the code of %.7s at the %s end",
		       old->commit, label);
	workspace->executor->submit(workspace->executor, &submission);

	Outcome *outcome = workspace->executor->wait(workspace->executor, &ended, error);

	old->result->runs += outcome && outcome->started;
	return outcome;
}

/* `id` may be that of a file or a folder which today's code cannot import. */
static gboolean passes(const Outcome *outcome, const char *id)
{
	gboolean any = FALSE;

	if (!outcome->tests)
		return outcome->status == STATUS_PASS && *id == '\0';
	for (guint i = 0; i < outcome->tests->all->len; i++) {
		const TestResult *test = outcome->tests->all->pdata[i];

		if (!g_str_has_prefix(test->id, id) || (*id && !strchr(":/", test->id[strlen(id)])))
			continue;
		if (test->state == TEST_FAILED)
			return FALSE;
		any |= test->state == TEST_PASSED;
	}
	return any;
}

static GPtrArray *list_passing(const Outcome *outcome, const GPtrArray *ids)
{
	GPtrArray *passing = g_ptr_array_new();

	for (guint i = 0; i < ids->len; i++) {
		if (passes(outcome, ids->pdata[i]))
			g_ptr_array_add(passing, ids->pdata[i]);
	}
	return passing;
}

static char *name_tests(const GPtrArray *ids)
{
	GString *names = g_string_new(NULL);

	for (guint i = 0; i < MIN(ids->len, NAMED_TESTS); i++) {
		const char *id = ids->pdata[i];

		g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", *id ? id : "the case");
	}
	if (ids->len > NAMED_TESTS)
		g_string_append_printf(names, " and %u more", ids->len - NAMED_TESTS);
	return g_string_free(names, FALSE);
}

/* Takes the sentence. */
static void tell(Bisection *result, char *sentence)
{
	g_autofree char *owned = sentence;

	if (result->verdict != VERDICT_GOOD_FAILS) {
		g_ptr_array_add(result->notes, g_strconcat(sentence, ".", NULL));
		return;
	}

	g_autofree char *reason = result->reason;

	result->reason = g_strconcat(reason, ". ", sentence, NULL);
}

/* `passing` are those that pass with the old code at the good end. */
static gboolean try_at_bad_end(const OldCode *old, GPtrArray *passing, GError **error)
{
	g_autoptr(Outcome) outcome = run(old, old->ends->bad, "bad", error);

	if (!outcome)
		return FALSE;

	g_autoptr(GPtrArray) at_both = list_passing(outcome, passing);

	for (guint i = 0; i < at_both->len; i++)
		g_ptr_array_remove(passing, at_both->pdata[i]);

	g_autofree char *broken_by_code = name_tests(at_both);
	g_autofree char *others = name_tests(passing);

	if (at_both->len > 0)
		tell(old->result,
		     g_strdup_printf(
			     "The code is at fault, not a dependency: with the code of %.7s, "
			     "%s passed in both environments. Find the commit with `git bisect`",
			     old->commit, broken_by_code));
	if (passing->len > 0)
		tell(old->result,
		     g_strdup_printf(
			     "Today's code no longer works with the good end's packages: with "
			     "the code of %.7s, %s passed there, though not at the bad end. "
			     "To search the packages, check that commit out",
			     old->commit, others));
	return TRUE;
}

static gboolean try_at_good_end(const OldCode *old, GError **error)
{
	g_autoptr(Outcome) outcome = run(old, old->ends->good, "good", error);
	g_autoptr(GPtrArray) failing = g_ptr_array_new();

	if (!outcome)
		return FALSE;
	g_ptr_array_extend(failing, old->result->already_failing, NULL, NULL);
	if (failing->len == 0)
		g_ptr_array_add(failing, WHOLE_SUITE);

	g_autoptr(GPtrArray) passing = list_passing(outcome, failing);

	if (passing->len > 0)
		return try_at_bad_end(old, passing, error);
	if (outcome->status == STATUS_UNTESTABLE)
		tell(old->result, g_strdup_printf("The code of %.7s could not be tried: %s",
						  old->commit, outcome_summary(outcome)));
	else
		tell(old->result, g_strdup_printf("What fails at the good end does not pass there "
						  "with the code of %.7s either",
						  old->commit));
	return TRUE;
}

static gboolean is_worth_trying(const BisectOptions *options, const Bisection *result)
{
	if (!is_from_git(options->good, options->good_manifest) || options->seeks_fix ||
	    result->cut_short || (options->max_runs > 0 && result->runs + 2 > options->max_runs))
		return FALSE;
	return result->verdict == VERDICT_GOOD_FAILS || result->already_failing->len > 0;
}

gboolean old_code_explain(const Ends *ends, gboolean by_test, Bisection *result, GError **error)
{
	g_auto(OldCode) old = { .ends = ends, .by_test = by_test, .result = result };

	if (!is_worth_trying(ends->options, result))
		return TRUE;
	old.commit = git_find_commit(ends->options->good);
	old.top = git_find_work_tree();
	if (!old.commit || !old.top)
		return TRUE;

	/* In the project, which the nodes of a cluster share. */
	g_autofree char *here = realpath(".", NULL);
	old.copy = g_strdup_printf("%s/" STORE_FOLDER "/code-%" G_GINT64_FORMAT, here, result->id);
	return file_remove_tree(old.copy, error) && git_write_commit(old.commit, old.copy, error) &&
	       try_at_good_end(&old, error);
}
