#include "formats/environments/readers.h"

#include "formats/environments/pin.h"
#include "formats/environments/project.h"
#include "formats/environments/pypi_package.h"
#include "model/version.h"

#define NEWEST_FORMAT 4

gboolean pdm_lock_recognise(json_t *root)
{
	return json_object_get(json_object_get(root, "metadata"), "lock_version") != NULL;
}

static gboolean is_for_linux(const json_t *target)
{
	const char *platform = json_get_text(target, "platform");

	return !platform || strstr(platform, "linux");
}

/* A target for Linux that allows the Python decides, or else the first for Linux. */
static gboolean require_target(Reading *reading, const json_t *targets, GError **error)
{
	const char *python =
		json_array_size(targets) > 1 ? reading_python(reading, "anything", NULL) : NULL;
	const json_t *chosen = NULL;

	for (size_t i = json_array_size(targets); i-- > 0;) {
		const json_t *target = json_array_get(targets, i);
		const char *range = json_get_text(target, "requires_python");

		if (!is_for_linux(target))
			continue;
		chosen = target;
		if (!range || (python && pin_python_is_allowed(range, python)))
			break;
	}
	if (!chosen && json_array_size(targets) > 0)
		return reading_refuse(
			reading, error,
			"none of its targets is Linux; run `pdm lock --platform linux --append`");
	return reading_require_python(reading, json_get_text(chosen, "requires_python"), error);
}

/* PDM keeps extras and groups in one list, and installs all that it locked. */
static gboolean is_chosen(const LockChoice *choice, const json_t *entry)
{
	g_auto(GStrv) groups = json_to_strv(json_object_get(entry, "groups"));

	for (char **group = groups; *group; group++) {
		if (g_str_equal(*group, "default")
			    ? lock_choice_has_project(choice)
			    : lock_names_contain(choice->extra, *group) ||
				      lock_choice_has_group(choice, *group, TRUE))
			return TRUE;
	}
	return !*groups;
}

static gboolean offer_groups(Reading *reading, const json_t *root, GError **error)
{
	const LockChoice *choice = &reading->input->choice;
	const json_t *first = json_array_get(json_object_get(root, "package"), 0);
	g_auto(GStrv) groups =
		json_to_strv(json_object_get(json_object_get(root, "metadata"), "groups"));
	gboolean leaves_out = choice->only_group || choice->no_group || choice->no_default_groups ||
			      choice->no_dev;

	if (leaves_out && !json_object_get(first, "groups"))
		return reading_refuse(reading, error,
				      "this lock file does not record which group each package is "
				      "in; run `pdm lock -S inherit_metadata`, or `pdm export`");
	if (choice->all_extras && leaves_out)
		return reading_refuse(reading, error,
				      "this lock file does not distinguish extras from groups; "
				      "name each extra with --extra");
	return reading_offer(reading, groups, groups, error);
}

/* An older lock has no marker on a package. This maps each to whether anything needs it here. */
static gboolean find_needed(Reading *reading, const json_t *entry, GHashTable *needed,
			    GError **error)
{
	g_auto(GStrv) texts = json_to_strv(json_object_get(entry, "dependencies"));

	for (char **text = texts; *text; text++) {
		g_autoptr(Requirement) need = requirement_parse(*text, NULL);
		gboolean applies;

		if (!need || g_hash_table_lookup(needed, need->name))
			continue;
		if (!reading_judge(reading, need->name, need->marker, &applies, error))
			return FALSE;
		g_hash_table_insert(needed, g_strdup(need->name), GINT_TO_POINTER(applies));
	}
	return TRUE;
}

static Package *read_package(const Reading *reading, const json_t *entry)
{
	const json_t *file = pypi_package_only_file(json_object_get(entry, "files"), NULL);
	const char *path = json_get_text(entry, "path");
	const char *location = path ? path : json_get_text(entry, "url");
	const char *revision = json_get_text(entry, "revision");
	const char *subdirectory = json_get_text(entry, "subdirectory");
	Package *package =
		pypi_package_new(json_get_text(entry, "name"), json_get_text(entry, "version"));

	if (json_get_text(entry, "git"))
		pypi_package_check_out(package, "git", json_get_text(entry, "git"),
				       revision ? revision : json_get_text(entry, "ref"),
				       subdirectory);
	else if (location)
		pypi_package_locate(package, location, subdirectory);
	pypi_package_set_editable(package, json_is_true(json_object_get(entry, "editable")));
	reading_locate_project(reading, package, path);
	pypi_package_set_hash(package, json_get_text(file, "hash"));
	return package;
}

static gboolean add_package(Reading *reading, const json_t *entry, GHashTable *needed,
			    GError **error)
{
	g_autoptr(Package) package = read_package(reading, entry);
	const char *reason = NULL;
	gboolean applies;

	if (!is_chosen(&reading->input->choice, entry))
		reason = "other groups";
	else if (g_hash_table_contains(needed, package->name) &&
		 !g_hash_table_lookup(needed, package->name))
		reason = "another platform or Python";
	if (reason) {
		reading_note(reading, "left out %s, which is only for %s", package->name, reason);
		return TRUE;
	}
	if (!reading_admit(reading, package->name, json_get_text(entry, "marker"), &applies, error))
		return FALSE;
	return !applies || reading_add(reading, g_steal_pointer(&package), error);
}

gboolean pdm_lock_read(Reading *reading, json_t *root, GError **error)
{
	const json_t *metadata = json_object_get(root, "metadata");
	const json_t *packages = json_object_get(root, "package");
	const char *format = json_get_text(metadata, "lock_version");
	g_autoptr(GHashTable) needed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	size_t i;
	json_t *entry;

	if (!format || version_release_part(format, 0) > NEWEST_FORMAT)
		return reading_refuse(reading, error,
				      "this version of pdm.lock is not known; run `pdm export`");
	if (!require_target(reading, json_object_get(metadata, "targets"), error) ||
	    !offer_groups(reading, root, error))
		return FALSE;
	json_array_foreach (packages, i, entry) {
		reading->entry = entry;
		if (!json_object_get(entry, "groups") &&
		    !find_needed(reading, entry, needed, error))
			return FALSE;
	}
	json_array_foreach (packages, i, entry) {
		reading->entry = entry;
		if (!add_package(reading, entry, needed, error))
			return FALSE;
	}
	if (reading->input->folder && !project_is_pdm_distribution(reading->input->folder))
		return TRUE;
	return reading_add_project(reading, error);
}
