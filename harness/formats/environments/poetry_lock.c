#include "formats/environments/readers.h"

#include "formats/environments/pin.h"
#include "formats/environments/pypi_package.h"
#include "model/marker.h"
#include "model/version.h"

static const char *const source_types[] = { "legacy", "git", "url", "file", "directory", NULL };

gboolean poetry_lock_recognise(json_t *root)
{
	return json_object_get(json_object_get(root, "metadata"), "content-hash") != NULL;
}

/* From Poetry's own way of writing a range of Pythons; NULL for any, and for a union. */
static char *python_specifier(const json_t *table)
{
	const char *range = json_get_text(table, "python-versions");

	if (!range)
		return NULL;
	if (*range == '^' && pin_python_is_valid(range + 1))
		return g_strdup_printf(">=%s,==%c.*", range + 1, range[1]);
	if (*range == '~' && pin_python_is_valid(range + 1))
		return g_strdup_printf(">=%s,==%c.%" G_GUINT64_FORMAT ".*", range + 1, range[1],
				       version_release_part(range + 1, 1));

	g_autofree char *specifier = g_strconcat(g_ascii_isdigit(*range) ? "==" : "", range, NULL);
	return specifier_is_valid(specifier) ? g_steal_pointer(&specifier) : NULL;
}

static Package *read_package(const json_t *entry)
{
	const json_t *source = json_object_get(entry, "source");
	const json_t *file = pypi_package_only_file(json_object_get(entry, "files"), NULL);
	const char *type = json_get_text(source, "type");
	const char *url = json_get_text(source, "url");
	const char *subdirectory = json_get_text(source, "subdirectory");
	const char *commit = json_get_text(source, "resolved_reference");
	Package *package =
		pypi_package_new(json_get_text(entry, "name"), json_get_text(entry, "version"));

	if (g_strcmp0(type, "git") == 0)
		pypi_package_check_out(package, "git", url,
				       commit ? commit : json_get_text(source, "reference"),
				       subdirectory);
	else if (type && !g_str_equal(type, "legacy"))
		pypi_package_locate(package, url, subdirectory);
	pypi_package_set_editable(package, json_is_true(json_object_get(entry, "develop")));
	pypi_package_set_hash(package, json_get_text(file, "hash"));
	return package;
}

/* One marker for all its groups, or a marker for each that has one. NULL if it always holds. */
static char *read_marker(const json_t *entry)
{
	const json_t *markers = json_object_get(entry, "markers");
	const json_t *groups = json_object_get(entry, "groups");
	g_autoptr(GString) any = g_string_new(NULL);

	if (!json_is_object(markers))
		return g_strdup(json_string_value(markers));
	if (json_array_size(groups) > json_object_size(markers))
		return NULL;

	const char *group;
	json_t *marker;
	json_object_foreach ((json_t *)markers, group, marker) {
		g_string_append_printf(any, "%s(%s)", any->len > 0 ? " or " : "",
				       json_is_string(marker) ? json_string_value(marker) : "");
	}
	return g_strdup(any->str);
}

static gboolean is_for_other_platform(const json_t *dependency)
{
	const char *marker = json_get_text(dependency, "markers");

	if (!marker || strstr(marker, "extra") || !marker_is_valid(marker))
		return FALSE;
	for (int minor = 0; minor <= READING_LAST_MINOR; minor++) {
		g_autofree char *python = g_strdup_printf("3.%d", minor);

		if (marker_holds(marker, python, NULL))
			return FALSE;
	}
	return TRUE;
}

/* Maps each dependency to whether all that need it do so only on another platform. */
static GHashTable *find_foreign(const json_t *packages)
{
	GHashTable *foreign = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const char *name;
	json_t *dependency;

	for (size_t i = 0; i < json_array_size(packages); i++) {
		json_t *dependencies = json_object_get(json_array_get(packages, i), "dependencies");

		json_object_foreach (dependencies, name, dependency) {
			char *normal = name_normalise(name);
			gboolean so_far = !g_hash_table_contains(foreign, normal) ||
					  g_hash_table_lookup(foreign, normal);

			g_hash_table_insert(
				foreign, normal,
				GINT_TO_POINTER(so_far && is_for_other_platform(dependency)));
		}
	}
	return foreign;
}

/* Before Poetry 2 a package has no marker, and the project's own needs are not in the lock. */
static gboolean admit_unmarked(Reading *reading, const json_t *entry, const Package *package,
			       GHashTable *foreign, gboolean *applies, GError **error)
{
	g_autofree char *range = python_specifier(entry);
	const char *python = range ? reading_python(reading, package->name, error) : NULL;
	const char *reason = NULL;

	if (range && !python)
		return FALSE;
	if (json_is_true(json_object_get(entry, "optional")))
		reason = "an extra";
	else if (g_hash_table_lookup(foreign, package->name))
		reason = "another platform";
	else if (range && !pin_python_is_allowed(range, python))
		reason = "another Python";

	*applies = reason == NULL;
	if (reason)
		reading_note(reading, "left out %s, which is only for %s", package->name, reason);
	else if (reading_find(reading, KIND_PYPI, package->name))
		return reading_refuse(
			reading, error,
			"%s is locked twice, and nothing says which is for this machine; "
			"run `poetry lock` with Poetry 2, or `poetry export`",
			package->name);
	return TRUE;
}

static gboolean add_package(Reading *reading, const json_t *entry, GHashTable *foreign,
			    GError **error)
{
	g_autoptr(Package) package = read_package(entry);
	g_autofree char *marker = read_marker(entry);
	const json_t *source = json_object_get(entry, "source");
	const char *type = json_get_text(source, "type");
	gboolean applies;

	if (type && !g_strv_contains(source_types, type))
		return reading_refuse(reading, error, "%s has a source of the unknown type '%s'",
				      package->name, type);
	if (!(json_object_get(entry, "groups")
		      ? reading_admit(reading, package->name, marker, &applies, error)
		      : admit_unmarked(reading, entry, package, foreign, &applies, error)))
		return FALSE;
	if (g_strcmp0(type, "directory") == 0)
		reading_locate_project(reading, package, json_get_text(source, "url"));
	if (applies && package->origin == ORIGIN_INDEX)
		reading_ignore_index(reading, json_get_text(source, "url"), package->name);
	return !applies || reading_add(reading, g_steal_pointer(&package), error);
}

/* `poetry install` installs the project too, which the lock does not list. */
static gboolean add_project(Reading *reading, GError **error)
{
	g_autoptr(Package) project = reading_find_project(reading, ".");

	return !project || reading_find(reading, KIND_PYPI, project->name) ||
	       reading_add(reading, g_steal_pointer(&project), error);
}

gboolean poetry_lock_read(Reading *reading, json_t *root, GError **error)
{
	const json_t *metadata = json_object_get(root, "metadata");
	const json_t *packages = json_object_get(root, "package");
	const char *format = json_get_text(metadata, "lock-version");
	g_autofree char *range = python_specifier(metadata);
	g_autoptr(GHashTable) foreign = find_foreign(packages);
	size_t i;
	json_t *entry;

	if (format && version_release_part(format, 0) > 2)
		return reading_refuse(reading, error,
				      "version %s of poetry.lock is not known; run `poetry export`",
				      format);
	if (!reading_require_python(reading, range, error))
		return FALSE;
	json_array_foreach (packages, i, entry) {
		reading->entry = entry;
		if (!add_package(reading, entry, foreign, error))
			return FALSE;
	}
	return add_project(reading, error);
}
