#include "formats/environments/readers.h"

#include "base/redact.h"
#include "formats/environments/lock_marker.h"
#include "formats/environments/pypi_package.h"
#include "model/version.h"

gboolean pylock_recognise(json_t *root)
{
	return json_object_get(root, "lock-version") != NULL;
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

/* pip's lock names no index, so the note names the server or the folder of a file instead. */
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
	return any ||
	       reading_refuse(reading, error,
			      "none of the lock's 'environments' matches this machine and Python; "
			      "pass another --python, or lock again on this machine");
}

static gboolean choose(LockMarkers *markers, Reading *reading, const json_t *root, GError **error)
{
	const LockChoice *choice = &reading->input->choice;
	g_auto(GStrv) extras = json_to_strv(json_object_get(root, "extras"));
	g_auto(GStrv) groups = json_to_strv(json_object_get(root, "dependency-groups"));
	g_auto(GStrv) defaults = json_to_strv(json_object_get(root, "default-groups"));

	for (char **extra = extras; *extra; extra++) {
		if (lock_choice_has_extra(choice, *extra))
			lock_markers_choose(markers->extras, *extra);
	}
	for (char **group = groups; *group; group++) {
		if (lock_choice_has_group(choice, *group, FALSE))
			lock_markers_choose(markers->groups, *group);
	}
	for (char **group = defaults; *group; group++) {
		if (lock_choice_has_group(choice, *group, TRUE))
			lock_markers_choose(markers->groups, *group);
	}
	return reading_offer(reading, extras, groups, error);
}

static gboolean add_packages(Reading *reading, const json_t *root, GError **error)
{
	g_auto(LockMarkers) markers = lock_markers_new();
	size_t i;
	json_t *entry;

	if (!choose(&markers, reading, root, error))
		return FALSE;
	json_array_foreach (json_object_get(root, "packages"), i, entry) {
		g_autoptr(Package) package = read_package(entry);
		gboolean applies;

		reading->entry = entry;
		reading_locate_project(reading, package,
				       location_of(json_object_get(entry, "directory")));
		if (!lock_markers_admit(&markers, reading, package->name,
					json_get_text(entry, "marker"), &applies, error))
			return FALSE;
		if (applies && package->origin == ORIGIN_INDEX)
			note_index(reading, entry, package->name);
		if (applies && !reading_add(reading, g_steal_pointer(&package), error))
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
