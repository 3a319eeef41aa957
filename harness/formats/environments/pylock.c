#include "formats/environments/readers.h"

#include "base/redact.h"
#include "formats/environments/pypi_package.h"
#include "model/version.h"

/* A lock's markers may ask what the user chose to install, which no other marker can. */
#define CHOICE "[\"']([\\w.-]{1,200})[\"'] *+(not ++)?in ++(extras|dependency_groups)\\b"
#define ALWAYS "os_name == 'posix'"
#define NEVER "os_name != 'posix'"

gboolean pylock_recognise(json_t *root)
{
	return json_object_get(root, "lock-version") != NULL;
}

static gboolean decide_choice(const GMatchInfo *match, GString *out, void *default_groups)
{
	g_autofree char *name = g_match_info_fetch(match, 1);
	g_autofree char *negation = g_match_info_fetch(match, 2);
	g_autofree char *set = g_match_info_fetch(match, 3);
	g_autofree char *normal = name_normalise(name);
	gboolean chosen =
		!g_str_equal(set, "extras") && g_hash_table_contains(default_groups, normal);

	g_string_append(out, chosen == !*negation ? ALWAYS : NEVER);
	return FALSE;
}

static const char *location_of(const json_t *table)
{
	const char *url = json_get_text(table, "url");

	return url ? url : json_get_text(table, "path");
}

static Package *read_package(const json_t *entry)
{
	const json_t *vcs = json_object_get(entry, "vcs");
	const json_t *folder = json_object_get(entry, "directory");
	const json_t *archive = json_object_get(entry, "archive");
	const json_t *place = archive ? archive : folder;
	const json_t *file = archive ? archive
				     : pypi_package_only_file(json_object_get(entry, "wheels"),
							      json_object_get(entry, "sdist"));
	const char *digest = json_get_text(json_object_get(file, "hashes"), "sha256");
	g_autofree char *hash = g_strconcat("sha256:", digest, NULL);
	Package *package =
		pypi_package_new(json_get_text(entry, "name"), json_get_text(entry, "version"));

	if (json_get_text(vcs, "type"))
		pypi_package_check_out(package, json_get_text(vcs, "type"), location_of(vcs),
				       json_get_text(vcs, "commit-id"),
				       json_get_text(vcs, "subdirectory"));
	else if (place)
		pypi_package_locate(package, location_of(place),
				    json_get_text(place, "subdirectory"));
	pypi_package_set_editable(package, json_is_true(json_object_get(folder, "editable")));
	pypi_package_set_hash(package, hash);
	return package;
}

/* pip names no index, so the server or the folder of a file stands for it. */
static void note_index(Reading *reading, const json_t *entry, const char *name)
{
	const char *index = json_get_text(entry, "index");
	const json_t *wheel = json_array_get(json_object_get(entry, "wheels"), 0);
	const char *file = location_of(wheel ? wheel : json_object_get(entry, "sdist"));

	if (index || !file) {
		reading_ignore_index(reading, index, name);
		return;
	}

	g_autofree char *public = redact_urls(file);
	const char *server = g_str_has_prefix(public, "http") ? strstr(public, "://") : NULL;
	g_autofree char *place =
		server ? g_strndup(public, (gsize)(strchrnul(server + strlen("://"), '/') - public))
		       : g_path_get_dirname(public);

	reading_ignore_index(reading, place, name);
}

static gboolean check_environments(Reading *reading, const json_t *markers, GError **error)
{
	gboolean any = json_array_size(markers) == 0;

	for (size_t i = 0; !any && i < json_array_size(markers); i++) {
		if (!reading_judge(reading, "anything",
				   json_string_value(json_array_get(markers, i)), &any, error))
			return FALSE;
	}
	return any || reading_refuse(reading, error,
				     "none of its 'environments' is this machine with this Python; "
				     "give another --python, or lock it again here");
}

static gboolean add_packages(Reading *reading, const json_t *root, GError **error)
{
	const json_t *groups = json_object_get(root, "default-groups");
	g_autoptr(GHashTable) chosen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GRegex) choice = g_regex_new(CHOICE, G_REGEX_RAW, 0, NULL);
	size_t i;
	json_t *entry;

	json_array_foreach (groups, i, entry) {
		if (json_is_string(entry))
			g_hash_table_add(chosen, name_normalise(json_string_value(entry)));
	}
	json_array_foreach (json_object_get(root, "packages"), i, entry) {
		g_autoptr(Package) package = read_package(entry);
		const char *marker = json_get_text(entry, "marker");
		g_autofree char *plain = g_regex_replace_eval(choice, marker ? marker : "", -1, 0,
							      0, decide_choice, chosen, NULL);
		gboolean applies;

		reading->entry = entry;
		reading_locate_project(reading, package,
				       location_of(json_object_get(entry, "directory")));
		if (!reading_judge(reading, package->name, plain, &applies, error))
			return FALSE;
		if (applies && package->origin == ORIGIN_INDEX)
			note_index(reading, entry, package->name);
		if (!applies)
			reading_note(reading, "left out %s, which is only for %s", package->name,
				     marker);
		else if (!reading_add(reading, g_steal_pointer(&package), error))
			return FALSE;
	}
	return TRUE;
}

gboolean pylock_read(Reading *reading, json_t *root, GError **error)
{
	const char *format = json_get_text(root, "lock-version");

	if (!format || version_release_part(format, 0) != 1)
		return reading_refuse(reading, error,
				      "only lock-version \"1.x\" is known; upgrade lastgood");
	return reading_require_python(reading, json_get_text(root, "requires-python"), error) &&
	       check_environments(reading, json_object_get(root, "environments"), error) &&
	       add_packages(reading, root, error);
}
