#include "formats/environments/readers.h"

#include "base/text_order.h"
#include "formats/environments/lock_marker.h"
#include "formats/environments/pin.h"
#include "formats/environments/pypi_package.h"
#include "model/marker.h"
#include "model/version.h"

static const char *const source_types[] = { "legacy", "git", "url", "file", "directory", NULL };

typedef struct {
	Reading *reading;
	LockMarkers markers;
	/* For a lock of Poetry 1, by name: */
	GHashTable *foreign;    /* whether all that need it do so only on another platform */
	GHashTable *for_extras; /* those that the chosen extras lead to */
} Lock;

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

/* Poetry 2 lists them, and up to 1.4 there was one category. Those between tell none. */
static GStrv groups_of(const json_t *entry)
{
	const char *category = json_get_text(entry, "category");

	return category ? g_strdupv((char *[]){ (char *)category, NULL })
			: json_to_strv(json_object_get(entry, "groups"));
}

static gboolean is_chosen(const LockChoice *choice, const char *group)
{
	return g_str_equal(group, "main") ? lock_choice_has_project(choice)
					  : lock_choice_has_group(choice, group, TRUE);
}

static gboolean is_in_chosen_group(const LockChoice *choice, const json_t *entry)
{
	g_auto(GStrv) groups = groups_of(entry);

	for (char **group = groups; *group; group++) {
		if (is_chosen(choice, *group))
			return TRUE;
	}
	return !*groups;
}

/* One marker for all its groups, or a marker for each that has one. NULL if it always holds. */
static char *read_marker(const LockChoice *choice, const json_t *entry)
{
	const json_t *markers = json_object_get(entry, "markers");
	g_auto(GStrv) groups = groups_of(entry);
	g_autoptr(GString) any = g_string_new(NULL);

	if (!json_is_object(markers))
		return g_strdup(json_string_value(markers));
	for (char **group = groups; *group; group++) {
		const char *marker = json_get_text(markers, *group);

		if (!is_chosen(choice, *group))
			continue;
		if (!marker)
			return NULL;
		g_string_append_printf(any, "%s(%s)", any->len > 0 ? " or " : "", marker);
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

static void queue_names(GQueue *queue, char **names)
{
	/* An extra lists "name[extra] (>=1)". */
	for (; *names; names++) {
		g_autofree char *name = g_strndup(*names, strcspn(*names, " [("));

		g_queue_push_tail(queue, name_normalise(name));
	}
}

static GHashTable *follow_extras(const LockChoice *choice, const json_t *root)
{
	GHashTable *reached = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) entries =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GQueue queue = G_QUEUE_INIT;
	const char *extra;
	json_t *json;
	size_t i;

	json_array_foreach (json_object_get(root, "package"), i, json) {
		if (json_get_text(json, "name"))
			g_hash_table_insert(entries, name_normalise(json_get_text(json, "name")),
					    json);
	}
	json_object_foreach (json_object_get(root, "extras"), extra, json) {
		g_auto(GStrv) names = json_to_strv(json);

		if (lock_choice_has_extra(choice, extra))
			queue_names(&queue, names);
	}
	while (!g_queue_is_empty(&queue)) {
		char *name = g_queue_pop_head(&queue);
		const json_t *entry = g_hash_table_lookup(entries, name);

		if (g_hash_table_add(reached, name)) {
			g_auto(GStrv) names = json_keys(json_object_get(entry, "dependencies"));

			queue_names(&queue, names);
		}
	}
	return reached;
}

/* Before Poetry 2 a package has no marker, and the project's own needs are not in the lock. */
static gboolean admit_unmarked(const Lock *lock, const json_t *entry, const Package *package,
			       gboolean *applies, GError **error)
{
	Reading *reading = lock->reading;
	g_autofree char *range = python_specifier(entry);
	const char *python = range ? reading_python(reading, package->name, error) : NULL;
	const char *reason = NULL;

	if (range && !python)
		return FALSE;
	if (json_is_true(json_object_get(entry, "optional")) &&
	    !g_hash_table_contains(lock->for_extras, package->name))
		reason = "an extra";
	else if (g_hash_table_lookup(lock->foreign, package->name))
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

static gboolean add_package(const Lock *lock, const json_t *entry, GError **error)
{
	Reading *reading = lock->reading;
	g_autoptr(Package) package = read_package(entry);
	g_autofree char *marker = read_marker(&reading->input->choice, entry);
	const json_t *source = json_object_get(entry, "source");
	const char *type = json_get_text(source, "type");
	gboolean applies;

	if (type && !g_strv_contains(source_types, type))
		return reading_refuse(reading, error, "%s has a source of the unknown type '%s'",
				      package->name, type);
	if (!is_in_chosen_group(&reading->input->choice, entry)) {
		reading_note(reading, "left out %s, which is only for other groups", package->name);
		return TRUE;
	}
	if (!(json_object_get(entry, "groups")
		      ? lock_markers_admit(&lock->markers, reading, package->name, marker, &applies,
					   error)
		      : admit_unmarked(lock, entry, package, &applies, error)))
		return FALSE;
	if (g_strcmp0(type, "directory") == 0)
		reading_locate_project(reading, package, json_get_text(source, "url"));
	if (applies && package->origin == ORIGIN_INDEX)
		reading_ignore_index(reading, json_get_text(source, "url"), package->name);
	return !applies || reading_add(reading, g_steal_pointer(&package), error);
}

static GStrv list_groups(const json_t *packages)
{
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (size_t i = 0; i < json_array_size(packages); i++) {
		g_auto(GStrv) groups = groups_of(json_array_get(packages, i));

		for (char **group = groups; *group; group++)
			g_hash_table_add(names, g_strdup(*group));
	}
	return text_sorted_keys(names);
}

static gboolean choose(Lock *lock, const json_t *root, GError **error)
{
	const LockChoice *choice = &lock->reading->input->choice;
	g_auto(GStrv) extras = json_keys(json_object_get(root, "extras"));
	g_auto(GStrv) groups = list_groups(json_object_get(root, "package"));

	if (!*groups && (choice->no_dev || choice->no_default_groups))
		return reading_refuse(lock->reading, error,
				      "this lock file does not record groups; run `poetry lock` "
				      "with Poetry 2, or `poetry export`");
	for (char **extra = extras; *extra; extra++) {
		if (lock_choice_has_extra(choice, *extra))
			lock_markers_choose(lock->markers.extras, *extra);
	}
	return reading_offer(lock->reading, extras, groups, error);
}

gboolean poetry_lock_read(Reading *reading, json_t *root, GError **error)
{
	const json_t *metadata = json_object_get(root, "metadata");
	const json_t *packages = json_object_get(root, "package");
	const char *format = json_get_text(metadata, "lock-version");
	g_autofree char *range = python_specifier(metadata);
	g_autoptr(GHashTable) foreign = find_foreign(packages);
	g_autoptr(GHashTable) for_extras = follow_extras(&reading->input->choice, root);
	g_auto(LockMarkers) markers = lock_markers_new();
	Lock lock = { reading, markers, foreign, for_extras };
	size_t i;
	json_t *entry;

	if (format && version_release_part(format, 0) > 2)
		return reading_refuse(reading, error,
				      "version %s of poetry.lock is not known; run `poetry export`",
				      format);
	if (!reading_require_python(reading, range, error) || !choose(&lock, root, error))
		return FALSE;
	json_array_foreach (packages, i, entry) {
		reading->entry = entry;
		if (!add_package(&lock, entry, error))
			return FALSE;
	}
	return reading_add_project(reading, error);
}
