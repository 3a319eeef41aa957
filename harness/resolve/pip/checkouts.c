#include "resolve/pip/checkouts.h"

#include "base/error.h"
#include "base/file.h"
#include "formats/environments/project.h"
#include "formats/environments/pypi_package.h"
#include "model/manifest_pins.h"
#include "model/requirement.h"

static Package *build(Tools *tools, const char *folder, const char *python, GError **error)
{
	g_autoptr(Package) wheel = checkouts_build(tools_checkouts(tools), folder, python, error);
	Package *pin = wheel ? package_new(KIND_PYPI, wheel->name, wheel->version) : NULL;

	if (pin) {
		pypi_package_locate(pin, folder, NULL);
		pin->origin = ORIGIN_EDITABLE;
	}
	return pin;
}

static gboolean is_from_folder(const Package *pin)
{
	g_autofree char *folder = pin ? project_folder_of(pin) : NULL;

	return folder || (pin && pin->origin == ORIGIN_EDITABLE);
}

/* The project under the name that a draft has it by, from whichever folder; or NULL. */
static Package *find_listed(const GPtrArray *drafts, const Package *project)
{
	for (guint d = 0; d < drafts->len; d++) {
		const Manifest *given = ((const Draft *)drafts->pdata[d])->given;

		if (is_from_folder(manifest_distribution(given, project->name)))
			return package_ref(project);
		for (guint i = 0; i < given->packages->len; i++) {
			const Package *pin = given->packages->pdata[i];

			if (g_strcmp0(pin->source, project->source) == 0)
				return package_ref(pin);
		}
	}
	return NULL;
}

/* An end may have been recorded in another clone, or before the project had a member. */
static void share(Draft *draft, const Package *checkout, gboolean is_own)
{
	const Package *pin = manifest_distribution(draft->manifest, checkout->name);
	g_autofree char *had = pin ? project_folder_of(pin) : NULL;
	g_autofree char *folder = project_folder_of(checkout);
	g_autofree char *cache = realpath(tools_context(draft->tools)->cache_dir, NULL);

	/* A bundle brings its own. */
	if (had && cache && path_below(had, cache))
		return;
	if (!folder || g_strcmp0(had, folder) == 0 || (pin && !is_own && !is_from_folder(pin)))
		return;
	if (pin) {
		g_autofree char *text = package_pin(pin);

		manifest_note(draft->manifest, "the checkout %s stands in for %s", folder, text);
	}
	manifest_put(draft->manifest, package_ref(checkout));
	draft->may_lack = TRUE;
}

static void share_project(const GPtrArray *drafts)
{
	g_autofree char *here = project_find_here();
	g_autofree char *current = g_get_current_dir();
	g_autoptr(GPtrArray) projects = project_list_neighbours(here ? here : current);

	for (guint i = 0; i < projects->len; i++) {
		g_autoptr(Package) project = find_listed(drafts, projects->pdata[i]);

		for (guint d = 0; project && d < drafts->len; d++)
			share(drafts->pdata[d], project, here && i == 0);
	}
}

static gboolean take(Draft *draft, const Package *pin, const char *folder, GError **error)
{
	g_autofree char *name = project_name(folder);
	g_autoptr(GError) failure = NULL;

	/* Such as /app, in a snapshot from another machine. */
	if (name && !g_str_equal(name, pin->name)) {
		draft_substitute(
			draft, pin, NULL,
			"came from a folder that holds a different project on this machine");
		return TRUE;
	}

	Package *built = build(draft->tools, folder, manifest_python(draft->manifest), &failure);
	if (!built)
		return draft_omit_unbuilt(draft, pin, &failure, error);
	manifest_remove(draft->manifest, KIND_PYPI, pin->name);
	manifest_put(draft->manifest, built);
	return TRUE;
}

gboolean drafts_take_checkouts(const GPtrArray *drafts, GError **error)
{
	share_project(drafts);
	for (guint d = 0; d < drafts->len; d++) {
		Draft *draft = drafts->pdata[d];
		g_autoptr(Manifest) before = manifest_copy(draft->manifest);

		for (guint i = 0; i < before->packages->len; i++) {
			const Package *pin = before->packages->pdata[i];
			g_autofree char *folder = project_folder_of(pin);

			if (folder && !take(draft, pin, folder, error))
				return FALSE;
		}
		draft->has_checkouts = TRUE;
	}
	return TRUE;
}

char *checkouts_folder_of(const char *requirement)
{
	g_autoptr(Requirement) parsed =
		strstr(requirement, "file:") ? requirement_parse(requirement, NULL) : NULL;
	const Package pin = { .kind = KIND_PYPI, .source = parsed ? parsed->url : NULL };

	return project_folder_of(&pin);
}

char *checkouts_rewrite(Tools *tools, const char *lines, const char *python, GError **error)
{
	g_auto(GStrv) each = g_strsplit(lines, "\n", -1);

	for (char **line = each; *line; line++) {
		g_autofree char *folder = checkouts_folder_of(*line);

		if (!folder)
			continue;

		g_autoptr(Package) wheel =
			checkouts_build(tools_checkouts(tools), folder, python, error);
		if (!wheel)
			return NULL;

		g_autoptr(Requirement) asked = requirement_parse(*line, NULL);
		g_autofree char *extras = g_strjoinv(",", asked->extras);

		g_free(*line);
		*line = g_strdup_printf("%s[%s] @ %s%s%s", wheel->name, extras, wheel->source,
					asked->marker ? " ; " : "",
					asked->marker ? asked->marker : "");
	}
	return g_strjoinv("\n", each);
}

Package *checkouts_recognise(Tools *tools, const char *url, const char *python)
{
	g_autofree char *folder = checkouts_find_folder(tools_checkouts(tools), url);

	return folder ? build(tools, folder, python, NULL) : NULL;
}
