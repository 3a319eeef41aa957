#include "formats/environments/readers.h"

#include "formats/environments/pypi_package.h"
#include "model/version.h"

#define SPECIFICATION 6

gboolean pipfile_lock_recognise(json_t *root)
{
	return json_is_object(json_object_get(root, "_meta"));
}

static Package *read_package(const Reading *reading, const char *name, const json_t *entry)
{
	static const char *const systems[] = { "git", "hg", "svn", "bzr" };
	const char *pin = json_get_text(entry, "version");
	const char *file = json_get_text(entry, "file");
	const char *location = file ? file : json_get_text(entry, "path");
	const char *subdirectory = json_get_text(entry, "subdirectory");
	const json_t *hash = pypi_package_only_file(json_object_get(entry, "hashes"), NULL);
	Package *package = pypi_package_new(name, pin ? pin + strspn(pin, "=") : NULL);

	if (location)
		pypi_package_locate(package, location, subdirectory);
	for (size_t i = 0; i < G_N_ELEMENTS(systems); i++) {
		if (json_get_text(entry, systems[i]))
			pypi_package_check_out(package, systems[i],
					       json_get_text(entry, systems[i]),
					       json_get_text(entry, "ref"), subdirectory);
	}
	pypi_package_set_editable(package, json_is_true(json_object_get(entry, "editable")));
	reading_locate_project(reading, package, location);
	pypi_package_set_hash(package, json_string_value(hash));
	return package;
}

/* The URL of the source that an entry names, or else of the first; or NULL. */
static const char *find_index(const json_t *meta, const json_t *entry)
{
	const char *name = json_get_text(entry, "index");
	size_t i;
	json_t *source;

	json_array_foreach (json_object_get(meta, "sources"), i, source) {
		if (!name || g_strcmp0(json_get_text(source, "name"), name) == 0)
			return json_get_text(source, "url");
	}
	return NULL;
}

static gboolean add_package(Reading *reading, const json_t *meta, const char *name,
			    const json_t *entry, GError **error)
{
	g_autoptr(Package) package = read_package(reading, name, entry);
	gboolean applies;

	if (!reading_admit(reading, name, json_get_text(entry, "markers"), &applies, error))
		return FALSE;
	if (applies && package->origin == ORIGIN_INDEX)
		reading_ignore_index(reading, find_index(meta, entry), package->name);
	return !applies || reading_add(reading, g_steal_pointer(&package), error);
}

/* Pipenv's --dev installs the category "develop". NULL for what is no group. */
static const char *group_of(const char *category)
{
	if (g_str_equal(category, "_meta") || g_str_equal(category, "default"))
		return NULL;
	return g_str_equal(category, "develop") ? "dev" : category;
}

static gboolean add_category(Reading *reading, const json_t *meta, json_t *entries, GError **error)
{
	const char *name;
	json_t *entry;

	json_object_foreach (entries, name, entry) {
		g_autofree char *normal = name_normalise(name);

		reading->entry = entry;
		/* Pipenv makes up a name for the project itself. */
		if (g_strcmp0(json_get_text(entry, "path"), ".") == 0)
			reading_note(reading, "left out %s, which is the checkout .", name);
		else if (!reading_find(reading, KIND_PYPI, normal) &&
			 !add_package(reading, meta, name, entry, error))
			return FALSE;
	}
	return TRUE;
}

static void note_left_out(Reading *reading, const char *category, json_t *entries)
{
	const char *name;
	json_t *entry;

	json_object_foreach (entries, name, entry) {
		g_autofree char *normal = name_normalise(name);

		if (!reading_find(reading, KIND_PYPI, normal))
			reading_note(reading, "left out %s, which is only for %.40s", name,
				     category);
	}
}

/* Each category is locked by itself. Where two disagree, "default" holds, as in Pipenv. */
static gboolean add_categories(Reading *reading, json_t *root, GError **error)
{
	const LockChoice *choice = &reading->input->choice;
	const json_t *meta = json_object_get(root, "_meta");
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	const char *category;
	json_t *entries;

	if (lock_choice_has_project(choice) &&
	    !add_category(reading, meta, json_object_get(root, "default"), error))
		return FALSE;
	json_object_foreach (root, category, entries) {
		const char *group = group_of(category);

		if (group && lock_choice_has_group(choice, group, FALSE) &&
		    !add_category(reading, meta, entries, error))
			return FALSE;
	}
	json_object_foreach (root, category, entries) {
		const char *group = group_of(category);

		if (group)
			g_strv_builder_add(builder, group);
		if (group && !lock_choice_has_group(choice, group, FALSE))
			note_left_out(reading, category, entries);
	}

	g_auto(GStrv) groups = g_strv_builder_end(builder);
	reading->entry = NULL;
	return reading_offer(reading, NULL, groups, error);
}

gboolean pipfile_lock_read(Reading *reading, json_t *root, GError **error)
{
	const json_t *meta = json_object_get(root, "_meta");
	const json_t *wanted = json_object_get(meta, "requires");
	const char *python = json_get_text(wanted, "python_full_version");

	if (json_integer_value(json_object_get(meta, "pipfile-spec")) > SPECIFICATION)
		return reading_refuse(reading, error,
				      "this pipfile-spec is not known; run `pipenv requirements`");
	if (!python)
		python = json_get_text(wanted, "python_version");
	/* A plain "3" says nothing. */
	if (python && strchr(python, '.') && !reading_add_python(reading, python, error))
		return FALSE;
	return add_categories(reading, root, error);
}
