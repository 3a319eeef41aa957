#include "formats/environments/readers.h"

#include "formats/environments/pypi_package.h"
#include "formats/environments/uv_walk.h"

gboolean uv_lock_recognise(json_t *root)
{
	return json_is_integer(json_object_get(root, "version")) &&
	       (json_object_get(root, "package") || json_object_get(root, "requires-python"));
}

static Package *read_package(const json_t *entry)
{
	static const char *const places[] = { "url", "path", "directory" };
	const json_t *source = json_object_get(entry, "source");
	const json_t *file = pypi_package_only_file(json_object_get(entry, "wheels"),
						    json_object_get(entry, "sdist"));
	Package *package =
		pypi_package_new(json_get_text(entry, "name"), json_get_text(entry, "version"));

	if (json_get_text(source, "git"))
		pypi_package_check_out_locked(package, json_get_text(source, "git"));
	for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
		if (json_get_text(source, places[i]))
			pypi_package_locate(package, json_get_text(source, places[i]),
					    json_get_text(source, "subdirectory"));
	}
	pypi_package_set_hash(package, json_get_text(file, "hash"));
	return package;
}

static gboolean add_if_reached(Reading *reading, GHashTable *reached, const json_t *entry,
			       GError **error)
{
	const char *folder = uv_entry_folder(entry);
	g_autoptr(Package) package = read_package(entry);
	const json_t *source = json_object_get(entry, "source");
	const char *index = json_get_text(source, "registry");

	/* uv installs what it needs, but not the project itself. */
	if (json_get_text(source, "virtual"))
		return TRUE;
	reading_locate_project(reading, package,
			       folder ? folder : json_get_text(source, "directory"));
	/* An index's package of that name would be somebody else's. */
	if (folder && !package->source) {
		reading_note(reading, "left out %s, since its checkout %s is not here",
			     package->name, folder);
		return TRUE;
	}
	if (!g_hash_table_contains(reached, entry)) {
		reading_note(reading, "left out %s %s, which %s does not install here",
			     package->name, package->version,
			     lock_choice_is_default(&reading->input->choice)
				     ? "a plain `uv sync`"
				     : "this choice of extras and groups");
		return TRUE;
	}
	reading->entry = entry;
	reading_ignore_index(reading, index, package->name);
	return reading_add(reading, g_steal_pointer(&package), error);
}

gboolean uv_lock_read(Reading *reading, json_t *root, GError **error)
{
	const json_t *packages = json_object_get(root, "package");

	if (json_integer_value(json_object_get(root, "version")) != 1)
		return reading_refuse(
			reading, error,
			"only version 1 of uv.lock is known; run `uv export` instead");
	if (!reading_require_python(reading, json_get_text(root, "requires-python"), error))
		return FALSE;

	g_autoptr(GHashTable) reached = uv_walk(reading, root, error);

	for (size_t i = 0; reached && i < json_array_size(packages); i++) {
		if (!add_if_reached(reading, reached, json_array_get(packages, i), error))
			return FALSE;
	}
	return reached != NULL;
}
