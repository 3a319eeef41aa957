#include "formats/environments/uv_walk.h"

#include "base/text_order.h"
#include "formats/environments/lock_marker.h"
#include "formats/environments/project.h"

/* Each pass can turn on an extra that decides a marker of the next. */
#define MOST_PASSES 8

typedef struct {
	Reading *reading;
	const LockMarkers
		*markers; /* whose extras are all that is on, as switch_name() spells it */
	GStrv default_groups;
	GHashTable *entries; /* each under every key by which a dependency may name it */
	GHashTable *reached; /* entries, and the lists of dependencies that were queued */
	GQueue lists;        /* of dependencies that are still to follow */
	GHashTable *extras;  /* the names that the user can choose from */
	GHashTable *groups;
} Walk;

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

/* How markers name an extra, a group or a project that conflicts with another. */
static char *switch_name(const char *kind, const char *package, const char *name)
{
	return g_strdup_printf("%s-%zu-%s%s%s", kind, strlen(package), package, name ? "-" : "",
			       name ? name : "");
}

static void switch_on(const Walk *walk, const char *kind, const json_t *entry, const char *name)
{
	g_autofree char *spelt = switch_name(kind, name_of(entry), name);

	lock_markers_choose(walk->markers->extras, spelt);
}

static void queue(Walk *walk, json_t *dependencies)
{
	if (dependencies && g_hash_table_add(walk->reached, dependencies))
		g_queue_push_tail(&walk->lists, dependencies);
}

static void reach_extra(Walk *walk, const json_t *entry, const char *extra)
{
	switch_on(walk, "extra", entry, extra);
	queue(walk, json_object_get(json_object_get(entry, "optional-dependencies"), extra));
}

static void reach(Walk *walk, json_t *entry, const json_t *extras)
{
	g_auto(GStrv) names = json_to_strv(extras);

	if (g_hash_table_add(walk->reached, entry) && uv_entry_folder(entry))
		switch_on(walk, "project", entry, NULL);
	queue(walk, json_object_get(entry, "dependencies"));
	for (char **name = names; *name; name++)
		reach_extra(walk, entry, *name);
}

static gboolean follow(Walk *walk, const json_t *dependency, GError **error)
{
	const char *name = name_of(dependency);
	const json_t *extras = json_object_get(dependency, "extra");
	g_autofree char *key = full_key(dependency);
	json_t *entry = g_hash_table_lookup(walk->entries, key);
	gboolean applies;

	walk->reading->entry = dependency;
	if (!lock_markers_judge(walk->markers, walk->reading, name,
				json_get_text(dependency, "marker"), &applies, error))
		return FALSE;
	if (applies && !entry)
		return reading_refuse(walk->reading, error,
				      "'%s' is required, but the lock has no single entry for it; "
				      "run `uv export` instead",
				      name);
	/* A script's own requirements spell it "extras". */
	if (applies)
		reach(walk, entry, extras ? extras : json_object_get(dependency, "extras"));
	return TRUE;
}

const char *uv_entry_folder(const json_t *entry)
{
	const json_t *source = json_object_get(entry, "source");
	const char *folder = json_get_text(source, "editable");

	return folder ? folder : json_get_text(source, "virtual");
}

/* A lock does not say which groups are the default. A copy of one may lie away from its project. */
static GStrv find_default_groups(const Reading *reading)
{
	g_autoptr(Package) project = reading_find_project(reading, ".");
	g_autofree char *folder = project ? project_folder_of(project) : NULL;

	return project_default_groups(folder ? folder : reading->input->folder);
}

static void start_groups(Walk *walk, const json_t *entry, json_t *groups)
{
	gboolean all_default = lock_names_contain(walk->default_groups, "all");
	const char *name;
	json_t *group;

	json_object_foreach (groups, name, group) {
		gboolean is_default = all_default || lock_names_contain(walk->default_groups, name);

		g_hash_table_add(walk->groups, g_strdup(name));
		if (!lock_choice_has_group(&walk->reading->input->choice, name, is_default))
			continue;
		switch_on(walk, "group", entry, name);
		queue(walk, group);
	}
}

/* Takes the names. */
static void offer(GHashTable *set, GStrv names)
{
	for (char **name = names; *name; name++)
		g_hash_table_add(set, *name);
	g_free(names);
}

static void start_project(Walk *walk, json_t *entry)
{
	const LockChoice *choice = &walk->reading->input->choice;
	const json_t *metadata = json_object_get(entry, "metadata");
	g_auto(GStrv) extras = json_keys(json_object_get(entry, "optional-dependencies"));

	if (lock_choice_has_project(choice))
		reach(walk, entry, NULL);
	for (char **extra = extras; *extra; extra++) {
		g_hash_table_add(walk->extras, g_strdup(*extra));
		if (lock_choice_has_extra(choice, *extra))
			reach_extra(walk, entry, *extra);
	}
	start_groups(walk, entry, json_object_get(entry, "dev-dependencies"));
	/* Empty ones are named only here. */
	offer(walk->extras, json_to_strv(json_object_get(metadata, "provides-extras")));
	offer(walk->groups, json_keys(json_object_get(metadata, "requires-dev")));
}

/* As `uv sync` at the top: the project there, or else all members, or else a script's needs. */
static void start(Walk *walk, const json_t *root)
{
	const json_t *manifest = json_object_get(root, "manifest");
	const json_t *members = json_object_get(manifest, "members");
	size_t i;
	json_t *entry;

	json_array_foreach (json_object_get(root, "package"), i, entry) {
		if (g_strcmp0(uv_entry_folder(entry), ".") == 0) {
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
	start_groups(walk, NULL, json_object_get(manifest, "dependency-groups"));
}

static gboolean walk_once(Walk *walk, const json_t *root, GError **error)
{
	gboolean fine = TRUE;

	g_hash_table_remove_all(walk->reached);
	start(walk, root);
	while (!g_queue_is_empty(&walk->lists)) {
		const json_t *list = g_queue_pop_head(&walk->lists);

		for (size_t i = 0; fine && i < json_array_size(list); i++)
			fine = follow(walk, json_array_get(list, i), error);
	}
	return fine;
}

/* Such as "the extra cpu", if that item of a conflict is on; else NULL. */
static char *describe_if_on(const Walk *walk, const json_t *item)
{
	const char *package = json_get_text(item, "package");
	const char *kind = json_get_text(item, "extra")   ? "extra"
			   : json_get_text(item, "group") ? "group"
							  : "project";
	const char *name = json_get_text(item, kind);
	g_autofree char *spelt = switch_name(kind, package ? package : "", name);

	if (!package || !g_hash_table_contains(walk->markers->extras, spelt))
		return NULL;
	return g_strdup_printf("the %s %s", kind, name ? name : package);
}

static gboolean check_conflict(const Walk *walk, const json_t *items, GError **error)
{
	g_autofree char *first = NULL;

	for (size_t i = 0; i < json_array_size(items); i++) {
		g_autofree char *item = describe_if_on(walk, json_array_get(items, i));

		if (first && item)
			return reading_refuse(walk->reading, error,
					      "%s conflicts with %s; choose one with --extra, "
					      "--group and --no-group",
					      first, item);
		if (item)
			first = g_steal_pointer(&item);
	}
	return TRUE;
}

static gboolean check_choice(const Walk *walk, const json_t *conflicts, GError **error)
{
	g_auto(GStrv) extras = text_sorted_keys(walk->extras);
	g_auto(GStrv) groups = text_sorted_keys(walk->groups);

	walk->reading->entry = NULL;
	for (size_t i = 0; i < json_array_size(conflicts); i++) {
		if (!check_conflict(walk, json_array_get(conflicts, i), error))
			return FALSE;
	}
	return reading_offer(walk->reading, extras, groups, error);
}

static GHashTable *name_table_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

GHashTable *uv_walk(Reading *reading, const json_t *root, GError **error)
{
	const json_t *conflicts = json_object_get(root, "conflicts");
	g_auto(LockMarkers) markers = lock_markers_new();
	g_auto(GStrv) default_groups = find_default_groups(reading);
	g_autoptr(GHashTable) entries = name_table_new();
	g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) extras = name_table_new();
	g_autoptr(GHashTable) groups = name_table_new();
	Walk walk = { reading, &markers,     default_groups, entries,
		      reached, G_QUEUE_INIT, extras,         groups };

	index_entries(entries, json_object_get(root, "package"));
	for (int pass = 0; pass < MOST_PASSES; pass++) {
		guint on_before = g_hash_table_size(markers.extras);

		if (!walk_once(&walk, root, error))
			return NULL;
		if (!conflicts || g_hash_table_size(markers.extras) == on_before)
			break;
	}
	return check_choice(&walk, conflicts, error) ? g_steal_pointer(&reached) : NULL;
}
