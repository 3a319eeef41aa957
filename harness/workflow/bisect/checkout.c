#include "workflow/bisect/checkout.h"

#include "base/walk.h"
#include "formats/environments/project.h"
#include "model/manifest_pins.h"
#include "model/version.h"

static Package *find_own_project(void)
{
	g_autofree char *here = project_find_here();

	return here ? project_pin(here) : NULL;
}

static void announce_tested(const Context *context, const Manifest *end)
{
	for (guint i = 0; i < end->packages->len; i++) {
		const Package *pin = end->packages->pdata[i];
		g_autofree char *folder = project_folder_of(pin);

		if (folder)
			context_report(context, PROGRESS_EVENT, "Testing %s from its checkout %s",
				       pin->name, folder);
	}
}

void checkout_announce(const Ends *ends)
{
	const Context *context = ends->workspace->context;
	g_autoptr(Package) own = find_own_project();
	const Package *pin = own ? manifest_distribution(ends->bad, own->name) : NULL;

	announce_tested(context, ends->bad);
	if (pin && pin->origin == ORIGIN_INDEX)
		context_report(
			context, PROGRESS_WARNING,
			"%s is installed from the package index, so the code in this folder is not "
			"tested; to test this code, run `pip install -e .` in the bad environment",
			pin->name);
}

static gboolean has_module(const Package *project, const char *module)
{
	static const char *const places[] = { "%s.py", "%s/*.py", "*/%s.py", "*/%s/*.py" };
	g_autofree char *folder = project_folder_of(project);
	g_autofree char *top = g_strndup(module, strcspn(module, "."));
	g_autofree char *name = name_normalise(top);
	gboolean found = g_str_equal(name, project->name);

	for (size_t i = 0; folder && !found && i < G_N_ELEMENTS(places); i++) {
		g_autofree char *pattern = g_strdup_printf(places[i], top);
		g_auto(GStrv) matches = walk_matches(folder, pattern);

		found = matches[0] != NULL;
	}
	return found;
}

static gboolean an_end_misses(const Bisection *result, const Package *project)
{
	for (guint i = 0; i < result->trials->len; i++) {
		const Outcome *outcome = ((const Trial *)result->trials->pdata[i])->outcome;

		if (outcome->missing_module && has_module(project, outcome->missing_module))
			return TRUE;
	}
	return FALSE;
}

static char *advise(const Ends *ends, const Package *project)
{
	g_autofree char *folder = project_folder_of(project);

	if (manifest_find_omission(ends->bad, KIND_PYPI, project->name))
		return g_strdup_printf("The project %s was not installed; the notes say why",
				       project->name);
	if (ends->given_bad->date)
		return g_strdup_printf("Neither end has the project %s: add --with %s",
				       project->name, folder);
	return g_strdup_printf("Neither end has the project %s: run `pip install -e %s` in the bad "
			       "one, or add that -e line to its requirements file",
			       project->name, folder);
}

gboolean checkout_advise(const Ends *ends, Bisection *result)
{
	g_autoptr(Package) own = result->ends_differ || !result->reason ? NULL : find_own_project();

	if (!own || manifest_distribution(ends->bad, own->name) || !an_end_misses(result, own))
		return FALSE;

	g_autofree char *advice = advise(ends, own);
	g_autofree char *reason = result->reason;

	result->reason = g_strconcat(reason, ". ", advice, NULL);
	return TRUE;
}
