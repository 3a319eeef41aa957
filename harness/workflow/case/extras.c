#include "workflow/case/extras.h"

#include "base/error.h"
#include "capture/layout.h"
#include "model/requirement.h"
#include "model/version.h"

#define OLDEST_MINOR 7
#define HIGHEST_PART 40 /* of any minor or patch number */

static gboolean is_lacking(const Requirement *requirement, const Manifest *manifest)
{
	const char *python = manifest_python(manifest);

	return !manifest_find_distribution(manifest, requirement->name) &&
	       (!python || requirement_applies(requirement, python, NULL));
}

/* A pin in the notebook may be newer than the environment. */
static Manifest *resolve(Resolver *resolver, const char *requirement, gint64 date,
			 const char *python, GError **error)
{
	const char *const alone[] = { requirement, NULL };
	g_autoptr(GError) failure = NULL;
	Manifest *resolved = resolver_resolve(resolver, alone, date, python, &failure);

	if (resolved)
		return resolved;
	if (date && failure->code != LASTGOOD_ERROR_INFRASTRUCTURE &&
	    failure->code != LASTGOOD_ERROR_CANCELLED)
		return resolve(resolver, requirement, 0, python, error);
	g_propagate_prefixed_error(error, g_steal_pointer(&failure),
				   "the notebook installs %s: ", requirement);
	return NULL;
}

static void add(Environment *environment, const Package *package)
{
	Manifest *manifest = manifest_copy(environment->manifest);
	Package *copy = package_copy(package);

	copy->filled_in = TRUE;
	manifest_put(manifest, copy);
	manifest_note(manifest, "added %s %s, which the notebook installs", copy->name,
		      copy->version);
	manifest->partial = TRUE; /* so that its dependencies are filled in */
	manifest_unref(environment->manifest);
	environment->manifest = manifest;
}

gboolean case_extras_supply(Workspace *workspace, const Case *subject, Environment *environment,
			    GError **error)
{
	if (!subject || !subject->requirements_on_top || environment->live_python)
		return TRUE;

	gint64 date = environment->date;

	for (char **text = subject->requirements; *text; text++) {
		g_autoptr(Requirement) requirement = requirement_parse(*text, NULL);

		if (!is_lacking(requirement, environment->manifest))
			continue;
		if (!date && !resolver_newest_upload(workspace->resolver, environment->manifest,
						     &date, error))
			return FALSE;

		g_autoptr(Manifest) resolved =
			resolve(workspace->resolver, *text, date,
				manifest_python(environment->manifest), error);
		if (!resolved)
			return FALSE;

		const Package *package = manifest_find(resolved, KIND_PYPI, requirement->name);
		if (package)
			add(environment, package);
		environment->is_reusable = FALSE;
	}
	return TRUE;
}

/* "3.11" stands for its newest release. */
static char *allowed_release(const char *pythons, int minor)
{
	for (int patch = HIGHEST_PART; minor >= OLDEST_MINOR && patch >= 0; patch--) {
		g_autofree char *version = g_strdup_printf("3.%d.%d", minor, patch);

		if (specifier_allows(pythons, version))
			return patch == HIGHEST_PART ? g_strdup_printf("3.%d", minor)
						     : g_steal_pointer(&version);
	}
	return NULL;
}

char *case_choose_python(const Context *context, const Case *subject)
{
	if (subject->python || !subject->pythons)
		return g_strdup(subject->python);

	g_autofree char *own = layout_version_on_path(context);
	int minor = own ? (int)version_release_part(own, 1) : OLDEST_MINOR;
	char *chosen = NULL;

	if (own && specifier_allows(subject->pythons, own))
		return NULL;
	for (int distance = 0; !chosen && distance <= HIGHEST_PART; distance++) {
		chosen = allowed_release(subject->pythons, minor + distance);
		if (!chosen)
			chosen = allowed_release(subject->pythons, minor - distance);
	}
	return chosen;
}

void case_report_notes(const Context *context, const Case *subject)
{
	for (char **note = subject->notes; note && *note; note++)
		context_report(context, PROGRESS_WARNING, "%s: %s", subject->name, *note);
}
