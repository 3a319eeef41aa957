#include "workflow/nightly/init.h"

#include "base/asset.h"
#include "base/error.h"
#include "base/file.h"
#include "formats/environments/pin.h"
#include "formats/records/track_file.h"
#include "model/requirement.h"
#include "workflow/case/corpus.h"
#include "workflow/case/create.h"
#include "workflow/history/publish.h"
#include "workflow/nightly/init_requirements.h"
#include "workflow/nightly/init_suite.h"

#define FIRST_TRACK TRACK_FOLDER "/newest" TRACK_SUFFIX
#define GITHUB_WORKFLOW ".github/workflows/lastgood-nightly.yml"
#define GITHUB_TEMPLATE "workflow/nightly/templates/github-nightly.yml"
#define FIRST_CASE "tests"
#define REPORTS "reports"

void init_result_free(InitResult *result)
{
	if (!result)
		return;
	g_ptr_array_unref(result->written);
	g_ptr_array_unref(result->kept);
	g_free(result);
}

static gboolean exists(const char *path)
{
	return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

static gboolean offer(InitResult *result, const char *path, const char *text, GError **error)
{
	gboolean is_new = !exists(path);

	g_ptr_array_add(is_new ? result->written : result->kept, g_strdup(path));
	return !is_new || file_write(path, text, -1, error);
}

static gboolean check_options(const BuildOptions *options, GError **error)
{
	for (char **text = options->requirements; text && *text; text++) {
		g_autoptr(Requirement) requirement = requirement_parse(*text, error);

		if (!requirement)
			return FALSE;
	}
	if (!options->python || pin_python_is_valid(options->python))
		return TRUE;
	return error_refuse(error, "'%s' is not a version of Python, such as 3.12",
			    options->python);
}

static gboolean keep_tracks(const Context *context, const BuildOptions *options, InitResult *result)
{
	g_auto(GStrv) names = track_names();

	for (size_t i = 0; names[i]; i++)
		g_ptr_array_add(result->kept,
				g_strconcat(TRACK_FOLDER "/", names[i], TRACK_SUFFIX, NULL));
	if (names[0] && (options->requirements || options->python))
		context_report(context, PROGRESS_WARNING,
			       "there is a track already, so --with and --python are not used");
	return names[0] != NULL;
}

static gboolean write_case(const Context *context, const char *const *command, InitResult *result,
			   GError **error)
{
	const CaseDraft draft = { .name = FIRST_CASE, .command = command };
	gboolean is_new = !exists(CORPUS_FOLDER "/" FIRST_CASE);
	g_autoptr(json_t) created = is_new ? case_create(context, &draft, error) : NULL;

	if (!is_new)
		context_report(context, PROGRESS_WARNING,
			       "there is a case '" FIRST_CASE
			       "' already; to watch another command, "
			       "use `lastgood case new NAME -- COMMAND...`");
	g_ptr_array_add(is_new ? result->written : result->kept,
			g_strdup(CORPUS_FOLDER "/" FIRST_CASE "/case.json"));
	result->has_cases = TRUE;
	return !is_new || created;
}

static GStrv choose_requirements(const Context *context, const BuildOptions *options,
				 const char *const *command, const char **source)
{
	if (options->requirements)
		return g_strdupv(options->requirements);
	if (!command)
		return init_find_requirements(context, source);
	*source = "the project";
	return init_find_suite_requirements(context, command);
}

static gboolean write_track(const Context *context, const BuildOptions *options,
			    const char *const *command, InitResult *result, GError **error)
{
	const char *source = NULL;
	g_auto(GStrv) requirements = choose_requirements(context, options, command, &source);

	if (!requirements)
		return TRUE;

	g_autofree char *description =
		source ? g_strdup_printf("The newest releases of what %s names", source)
		       : g_strdup("The newest releases");
	g_autofree char *text =
		track_text_new(description, (const char *const *)requirements, options->python);

	result->has_track = TRUE;
	result->track = FIRST_TRACK;
	return offer(result, FIRST_TRACK, text, error);
}

static gboolean write_workflow(InitCi ci, InitResult *result, GError **error)
{
	gboolean uses_another = exists(".gitlab-ci.yml") && !exists(".github");

	if (ci == INIT_CI_NONE || (ci == INIT_CI_AS_FOUND && uses_another))
		return TRUE;
	if (!exists(GITHUB_WORKFLOW))
		result->workflow = GITHUB_WORKFLOW;
	return offer(result, GITHUB_WORKFLOW, asset_find(GITHUB_TEMPLATE)->data, error);
}

static gboolean hide_reports(InitResult *result, GError **error)
{
	const char *only_ours = "/.gitignore\n/" PUBLISHED_PAGE "\n/" PAGE_PARTS_FOLDER "/\n"
				"/junit.xml\n/summary.md\n";

	if (!exists(REPORTS))
		return offer(result, REPORTS "/.gitignore", "*\n", error);
	/* Beside an earlier report of ours there may be files that git must go on seeing. */
	return !exists(REPORTS "/" PAGE_PARTS_FOLDER) ||
	       offer(result, REPORTS "/.gitignore", only_ours, error);
}

InitResult *init_project(const Context *context, const BuildOptions *options,
			 const char *const *command, InitCi ci, GError **error)
{
	g_autoptr(InitResult) result = g_new0(InitResult, 1);
	g_auto(GStrv) cases = corpus_names(NULL);

	result->written = g_ptr_array_new_with_free_func(g_free);
	result->kept = g_ptr_array_new_with_free_func(g_free);
	result->has_cases = cases && cases[0];
	if (!check_options(options, error))
		return NULL;
	if (command && !write_case(context, command, result, error))
		return NULL;
	result->has_track = keep_tracks(context, options, result);
	if (result->has_track && command)
		context_report(context, PROGRESS_WARNING,
			       "there is a track already; check that its requirements include what "
			       "the command needs, such as \"-e .\" and \"pytest\"");
	if (!result->has_track && !write_track(context, options, command, result, error))
		return NULL;
	init_check_layout(context);
	if (!write_workflow(ci, result, error) || !hide_reports(result, error))
		return NULL;
	return g_steal_pointer(&result);
}
