#include "formats/environments/readers.h"

#include "formats/environments/project.h"
#include "formats/environments/pypi_package.h"
#include "model/version.h"

/* A lock serves every platform, so what is installed is what the project leads to from here. */
typedef struct {
	Reading *reading;
	GHashTable *entries; /* each under every key by which a dependency may name it */
	GHashTable *reached; /* entries, and the lists of dependencies that were queued */
	GQueue lists;        /* of dependencies that are still to follow */
} Walk;

gboolean uv_lock_recognise(json_t *root)
{
	return json_is_integer(json_object_get(root, "version")) &&
	       (json_object_get(root, "package") || json_object_get(root, "requires-python"));
}

static const char *name_of(const json_t *entry)
{
	const char *name = json_get_text(entry, "name");

	return name ? name : "";
}

/* A dependency has a version and a source only where the lock has its name twice. */
static char *full_key(const json_t *entry)
{
	const json_t *source = json_object_get(entry, "source");
	g_autofree char *place = source ? json_to_text(source, JSON_SORT_KEYS) : NULL;

	return g_strjoin(" ", name_of(entry), place, json_get_text(entry, "version"), NULL);
}

static void queue(Walk *walk, json_t *dependencies)
{
	if (dependencies && g_hash_table_add(walk->reached, dependencies))
		g_queue_push_tail(&walk->lists, dependencies);
}

static void reach(Walk *walk, json_t *entry, const json_t *extras)
{
	const json_t *optional = json_object_get(entry, "optional-dependencies");

	g_hash_table_add(walk->reached, entry);
	queue(walk, json_object_get(entry, "dependencies"));
	for (size_t i = 0; i < json_array_size(extras); i++)
		queue(walk,
		      json_object_get(optional, json_string_value(json_array_get(extras, i))));
}

static gboolean follow(Walk *walk, const json_t *dependency, GError **error)
{
	const char *name = name_of(dependency);
	const json_t *extras = json_object_get(dependency, "extra");
	g_autofree char *key = full_key(dependency);
	json_t *entry = g_hash_table_lookup(walk->entries, key);
	gboolean applies;

	walk->reading->entry = dependency;
	if (!reading_judge(walk->reading, name, json_get_text(dependency, "marker"), &applies,
			   error))
		return FALSE;
	if (applies && !entry)
		return reading_refuse(
			walk->reading, error,
			"'%s' is needed, but not locked once; run `uv export` instead", name);
	/* A script's own requirements spell it "extras". */
	if (applies)
		reach(walk, entry, extras ? extras : json_object_get(dependency, "extras"));
	return TRUE;
}

/* Of a project in this workspace or beside it; else NULL. */
static const char *folder_of(const json_t *entry)
{
	const json_t *source = json_object_get(entry, "source");
	const char *folder = json_get_text(source, "editable");

	return folder ? folder : json_get_text(source, "virtual");
}

/* A lock does not say which groups are the default. A copy of one may lie away from its project. */
static void queue_groups(Walk *walk, json_t *groups)
{
	g_autoptr(Package) project = reading_find_project(walk->reading, ".");
	g_autofree char *folder = project ? project_folder_of(project) : NULL;
	g_auto(GStrv) wanted =
		project_default_groups(folder ? folder : walk->reading->input->folder);
	const char *name;
	json_t *group;

	for (char **each = wanted; *each; each++) {
		g_autofree char *normal = name_normalise(*each);

		json_object_foreach (groups, name, group) {
			if (g_str_equal(normal, "all") || g_str_equal(normal, name))
				queue(walk, group);
		}
	}
}

static void start_project(Walk *walk, json_t *entry)
{
	reach(walk, entry, NULL);
	queue_groups(walk, json_object_get(entry, "dev-dependencies"));
}

/* As `uv sync` at the top: the project there, or else all members, or else a script's needs. */
static void start(Walk *walk, const json_t *root)
{
	const json_t *packages = json_object_get(root, "package");
	const json_t *manifest = json_object_get(root, "manifest");
	const json_t *members = json_object_get(manifest, "members");
	size_t i;
	json_t *entry;

	json_array_foreach (packages, i, entry) {
		if (g_strcmp0(folder_of(entry), ".") == 0) {
			start_project(walk, entry);
			return;
		}
	}
	for (i = 0; i < json_array_size(members); i++) {
		const char *member = json_string_value(json_array_get(members, i));

		entry = member ? g_hash_table_lookup(walk->entries, member) : NULL;
		if (entry)
			start_project(walk, entry);
	}
	queue(walk, json_object_get(manifest, "requirements"));
	queue_groups(walk, json_object_get(manifest, "dependency-groups"));
}

/* "URL?subdirectory=FOLDER&rev=BRANCH#COMMIT". */
static void check_out(Package *package, const char *location)
{
	const char *commit = strchr(location, '#');
	const char *query = location + strcspn(location, "?#");
	g_autofree char *url = g_strndup(location, (gsize)(query - location));
	g_autoptr(GHashTable) parameters =
		*query == '?' ? g_uri_parse_params(query + 1, (gssize)strcspn(query + 1, "#"), "&",
						   G_URI_PARAMS_NONE, NULL)
			      : NULL;

	pypi_package_check_out(package, "git", url, commit ? commit + 1 : NULL,
			       parameters ? g_hash_table_lookup(parameters, "subdirectory") : NULL);
}

static Package *read_package(const json_t *entry)
{
	static const char *const places[] = { "url", "path", "directory" };
	const json_t *source = json_object_get(entry, "source");
	const json_t *file = pypi_package_only_file(json_object_get(entry, "wheels"),
						    json_object_get(entry, "sdist"));
	Package *package = pypi_package_new(name_of(entry), json_get_text(entry, "version"));

	if (json_get_text(source, "git"))
		check_out(package, json_get_text(source, "git"));
	for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
		if (json_get_text(source, places[i]))
			pypi_package_locate(package, json_get_text(source, places[i]),
					    json_get_text(source, "subdirectory"));
	}
	pypi_package_set_hash(package, json_get_text(file, "hash"));
	return package;
}

static gboolean add_if_reached(const Walk *walk, const json_t *entry, GError **error)
{
	Reading *reading = walk->reading;
	g_autoptr(Package) package = read_package(entry);
	const json_t *source = json_object_get(entry, "source");
	const char *index = json_get_text(source, "registry");

	/* uv installs what it needs, but not the project itself. */
	if (json_get_text(source, "virtual"))
		return TRUE;
	reading_locate_project(reading, package,
			       folder_of(entry) ? folder_of(entry)
						: json_get_text(source, "directory"));
	/* An index's package of that name would be somebody else's. */
	if (folder_of(entry) && !package->source) {
		reading_note(reading, "left out %s, since its checkout %s is not here",
			     package->name, folder_of(entry));
		return TRUE;
	}
	if (!g_hash_table_contains(walk->reached, entry)) {
		reading_note(reading,
			     "left out %s %s, which a plain `uv sync` does not install here",
			     package->name, package->version);
		return TRUE;
	}
	reading->entry = entry;
	reading_ignore_index(reading, index, package->name);
	return reading_add(reading, g_steal_pointer(&package), error);
}

static void index_entries(GHashTable *entries, const json_t *packages)
{
	size_t i;
	json_t *entry;

	json_array_foreach (packages, i, entry) {
		gboolean is_second = g_hash_table_contains(entries, name_of(entry));

		g_hash_table_insert(entries, g_strdup(name_of(entry)), is_second ? NULL : entry);
		g_hash_table_insert(entries, full_key(entry), entry);
	}
}

gboolean uv_lock_read(Reading *reading, json_t *root, GError **error)
{
	g_autoptr(GHashTable) entries =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
	const json_t *packages = json_object_get(root, "package");
	Walk walk = { reading, entries, reached, G_QUEUE_INIT };
	gboolean fine = TRUE;

	if (json_integer_value(json_object_get(root, "version")) != 1)
		return reading_refuse(
			reading, error,
			"only version 1 of uv.lock is known; run `uv export` instead");
	if (!reading_require_python(reading, json_get_text(root, "requires-python"), error))
		return FALSE;
	index_entries(entries, packages);
	start(&walk, root);
	while (!g_queue_is_empty(&walk.lists)) {
		const json_t *list = g_queue_pop_head(&walk.lists);

		for (size_t i = 0; fine && i < json_array_size(list); i++)
			fine = follow(&walk, json_array_get(list, i), error);
	}
	for (size_t i = 0; fine && i < json_array_size(packages); i++)
		fine = add_if_reached(&walk, json_array_get(packages, i), error);
	return fine;
}
