#include "workflow/environment/environment.h"

#include "base/error.h"
#include "base/file.h"
#include "base/git/git.h"
#include "base/redact.h"
#include "capture/capture.h"
#include "capture/image.h"
#include "capture/layout.h"
#include "formats/environments/environment_file.h"
#include "formats/environments/pin.h"
#include "formats/environments/project.h"
#include "formats/environments/pypi_package.h"
#include "model/day.h"
#include "model/version.h"
#include "store/journal.h"
#include "workflow/case/extras.h"
#include "workflow/environment/colab.h"
#include "workflow/environment/form.h"
#include "workflow/history/history.h"
#include "workflow/secret_variables.h"

#include <unistd.h>

typedef struct {
	Workspace *workspace;
	const Case *subject;  /* or NULL */
	const char *python;   /* that the user chose, or NULL */
	const char *fallback; /* the case's, or NULL */
} Request;

static const Includer on_disk = { file_beside, file_read_text };
static const Includer in_git = { git_file_beside, git_file_read };

void environment_free(Environment *environment)
{
	if (!environment)
		return;
	g_free(environment->label);
	manifest_unref(environment->manifest);
	g_free(environment->live_python);
	g_free(environment);
}

static gboolean python_satisfies(const char *version, const char *wanted)
{
	return g_str_has_prefix(version, wanted) &&
	       (version[strlen(wanted)] == '\0' || version[strlen(wanted)] == '.');
}

/* Builds and hashes name the wheels of one interpreter. */
static void forget_builds(Manifest *manifest)
{
	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		if (package->kind != KIND_PYPI)
			continue;

		Package *copy = package_copy(package);
		g_clear_pointer(&copy->build, g_free);
		g_clear_pointer(&copy->hash, g_free);
		manifest_put(manifest, copy);
	}
}

static void set_python(Environment *environment, const char *python)
{
	const char *own = manifest_python(environment->manifest);

	if (own && python_satisfies(own, python))
		return;

	Manifest *manifest = manifest_copy(environment->manifest);
	if (own && version_release_part(own, 1) != version_release_part(python, 1))
		forget_builds(manifest);
	if (environment->live_python)
		manifest_note(manifest, "%s has Python %s, so it is rebuilt on Python %s",
			      environment->label, own, python);
	manifest_put(manifest, package_new(KIND_PYTHON, "python", python));
	g_clear_pointer(&environment->live_python, g_free);
	manifest_unref(environment->manifest);
	environment->manifest = manifest;
}

static gboolean load_live(const Request *request, const char *path, Environment *environment,
			  GError **error)
{
	environment->label = path ? form_label_path(path) : g_strdup("current");
	environment->live_python = capture_find_python(path, error);
	if (!environment->live_python)
		return FALSE;
	environment->manifest =
		capture_python(request->workspace->context, environment->live_python, error);
	if (!environment->manifest)
		return FALSE;
	capture_variables(environment->manifest, (const char *const *)environ);
	capture_host(environment->manifest, "/", (const char *const *)environ);
	return TRUE;
}

static char *guess_python(const void *data)
{
	const Request *request = data;

	if (request->fallback)
		return g_strdup(request->fallback);

	return layout_version_on_path(request->workspace->context);
}

/* With --with, or else in the case. May be NULL. */
static GStrv asked_requirements(const Request *request)
{
	GStrv asked = request->workspace->options->requirements;

	return (asked && asked[0]) || !request->subject ? asked : request->subject->requirements;
}

static gboolean add_asked(Manifest *manifest, const char *asked, GError **error)
{
	g_autofree char *text = project_requirement(asked);
	g_autoptr(Requirement) requirement = requirement_parse(text, error);

	if (!requirement)
		return FALSE;
	if (manifest_find_distribution(manifest, requirement->name) ||
	    !requirement_applies(requirement, manifest_python(manifest), NULL))
		return TRUE;
	if (requirement->url) {
		Package *pin = pypi_package_new(requirement->name, NULL);

		pypi_package_locate(pin, requirement->url, NULL);

		g_autofree char *folder = project_folder_of(pin);
		pypi_package_set_editable(pin, folder != NULL);
		manifest_put(manifest, pin);
		return TRUE;
	}
	g_clear_pointer(&requirement->marker, g_free);
	g_ptr_array_add(manifest->unpinned, g_steal_pointer(&requirement));
	return TRUE;
}

/* A paste may not name what the script imports. */
static gboolean complete_paste(const Request *request, Manifest *manifest, GError **error)
{
	for (char **text = asked_requirements(request); manifest->paste && text && *text; text++) {
		if (!add_asked(manifest, *text, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean load_text(const Request *request, const Includer *includer, const char *location,
			  const char *where, Environment *environment, GError **error)
{
	g_autofree char *text = includer->read(location, error);
	g_autofree char *path = includer == &in_git ? git_file_on_disk(location)
						    : g_canonicalize_filename(location, NULL);
	g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;
	const EnvironmentText input = {
		text,         where,   includer, request->python,
		guess_python, request, folder,   request->workspace->options->lock,
	};

	environment->manifest = text ? environment_read(&input, error) : NULL;
	if (error && g_error_matches(*error, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE))
		(*error)->code = LASTGOOD_ERROR_INPUT;
	return environment->manifest && complete_paste(request, environment->manifest, error);
}

static gboolean load_date(const Request *request, const char *date, Environment *environment,
			  GError **error)
{
	GStrv requirements = asked_requirements(request);

	environment->label = g_strdup(date);
	environment->date = day_end(date);
	if (environment->date == 0)
		return error_refuse(
			error, "%s is not a day on which packages existed; write YYYY-MM-DD", date);
	if (!requirements || !requirements[0])
		return error_refuse(error,
				    "%s is a date, but nothing says what to install; add --with "
				    "REQUIREMENT, or --with . for this folder's project",
				    date);
	environment->manifest = resolver_resolve(
		request->workspace->resolver, (const char *const *)requirements, environment->date,
		request->python ? request->python : request->fallback, error);
	return environment->manifest != NULL;
}

static gboolean load_trial(const Request *request, const char *argument, Environment *environment,
			   GError **error)
{
	guint number = (guint)g_ascii_strtoull(argument + strlen(TRIAL_PREFIX), NULL, 10);
	Store *store = workspace_store(request->workspace, error);

	environment->label = g_strdup(argument);
	environment->manifest = store ? journal_find_environment(store, number, error) : NULL;
	return environment->manifest != NULL;
}

static gboolean load(const Request *request, const char *argument, Environment *environment,
		     GError **error)
{
	g_autofree char *location = NULL;

	switch (argument ? form_of(argument, &location) : FORM_LIVE) {
	case FORM_LIVE:
		return load_live(request, location, environment, error);
	case FORM_DATE:
		return load_date(request, location, environment, error);
	case FORM_FILE:
		environment->label = form_label_path(location);
		return load_text(request, &on_disk, location, location, environment, error);
	case FORM_IMAGE:
		environment->label = form_label_path(location);
		environment->is_reusable = TRUE;
		environment->manifest = capture_image(request->workspace->context, location, error);
		return environment->manifest != NULL;
	case FORM_COLAB:
		environment->label = form_label_path(location);
		environment->manifest =
			colab_load(request->workspace->context, location, request->python, error);
		return environment->manifest != NULL;
	case FORM_REVISION:
		environment->label = form_label_revision(location);
		return load_text(request, &in_git, location, environment->label, environment,
				 error);
	case FORM_TRIAL:
		return load_trial(request, location, environment, error);
	case FORM_UNKNOWN:
		break;
	}

	g_autofree char *public = redact_urls(argument);
	return error_refuse(
		error,
		"there is no environment '%s'; give a manifest, a freeze file, a venv or conda "
		"folder, a name in manifests/, REV:PATH, colab-tpu@YYYY-MM-DD or a date "
		"YYYY-MM-DD",
		public);
}

Environment *environment_load(Workspace *workspace, const char *argument, const char *python,
			      const Case *subject, GError **error)
{
	g_autofree char *fallback =
		subject ? case_choose_python(workspace->context, subject) : NULL;
	const Request request = {
		.workspace = workspace,
		.subject = subject,
		.python = python ? python : workspace->options->python,
		.fallback = fallback,
	};
	g_autoptr(Environment) environment = g_new0(Environment, 1);

	if (request.python && !pin_python_is_valid(request.python)) {
		error_refuse(error,
			     "'%s' is not a version of Python; write one such as 3.11 or 3.11.7",
			     request.python);
		return NULL;
	}
	if (!load(&request, argument, environment, error))
		return NULL;
	/* Another machine builds it again from its manifest. */
	if (workspace->options->remote && environment->live_python) {
		g_clear_pointer(&environment->live_python, g_free);
		environment->is_reusable = TRUE;
	}
	if (request.python)
		set_python(environment, request.python);
	else if (request.fallback && !manifest_python(environment->manifest))
		set_python(environment, request.fallback);
	if (!case_extras_supply(workspace, subject, environment, error))
		return NULL;
	return g_steal_pointer(&environment);
}

Environment *environment_load_public(Workspace *workspace, const char *argument, const char *python,
				     const Case *subject, GError **error)
{
	Environment *environment = environment_load(workspace, argument, python, subject, error);
	g_autoptr(Manifest) whole = environment ? environment->manifest : NULL;

	if (whole)
		environment->manifest = secret_variables_hide(workspace, whole);
	return environment;
}

gboolean environment_serves(const Environment *environment, const Case *subject)
{
	return environment->live_python ||
	       (environment->is_reusable && !subject->requirements_on_top);
}

gboolean environment_prepare(Workspace *workspace, Environment *environment, GError **error)
{
	Manifest *prepared = workspace_prepare(workspace, environment->manifest, NULL, error);

	if (!prepared)
		return FALSE;
	manifest_unref(environment->manifest);
	environment->manifest = prepared;
	return TRUE;
}

void environment_report_notes(const Workspace *workspace, const Environment *environment)
{
	const GPtrArray *notes = environment->manifest->notes;

	for (guint i = 0; i < notes->len; i++)
		context_report(workspace->context, PROGRESS_WARNING, "%s", (char *)notes->pdata[i]);
}
