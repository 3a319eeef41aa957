#include "formats/environments/pypi_package.h"

#include "formats/environments/archive_name.h"
#include "formats/environments/pin.h"
#include "model/version.h"

Package *pypi_package_new(const char *name, const char *version)
{
	g_autofree char *normal = name && name_is_valid(name) ? name_normalise(name) : NULL;

	if (normal)
		name = normal;
	return package_new(KIND_PYPI, name ? name : "", version ? version : "");
}

void pypi_package_locate(Package *package, const char *location, const char *subdirectory)
{
	g_autofree char *uri =
		location && *location == '/' ? g_filename_to_uri(location, NULL, NULL) : NULL;
	g_autoptr(GString) url = g_string_new(uri ? uri : location);
	g_autofree char *version = archive_version(url->str, package->name);

	if (version && !*package->version) {
		g_free(package->version);
		package->version = g_steal_pointer(&version);
	}
	if (subdirectory)
		g_string_append_printf(url, "#subdirectory=%s", subdirectory);
	pin_set_source(package, url->str);
	/* A relative path means nothing away from where it was written. */
	if (package->origin == ORIGIN_LOCAL && !pin_source_is_valid(package->source))
		g_clear_pointer(&package->source, g_free);
}

void pypi_package_check_out(Package *package, const char *system, const char *url,
			    const char *revision, const char *subdirectory)
{
	g_autoptr(GString) location = g_string_new(url);
	g_autofree char *prefix = g_strconcat(system, "+", NULL);
	char *colon = strchr(location->str, ':');

	if (*location->str == '/') {
		g_string_prepend(location, "file://");
	} else if (colon && !g_uri_peek_scheme(location->str)) {
		*colon = '/'; /* "git@host:path" */
		g_string_prepend(location, "ssh://");
	}
	if (g_uri_peek_scheme(location->str) && !g_str_has_prefix(location->str, prefix))
		g_string_prepend(location, prefix);
	if (revision)
		g_string_append_printf(location, "@%s", revision);
	pypi_package_locate(package, location->str, subdirectory);
}

void pypi_package_check_out_locked(Package *package, const char *location)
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

void pypi_package_set_editable(Package *package, gboolean editable)
{
	if (editable && package->origin == ORIGIN_LOCAL)
		package->origin = ORIGIN_EDITABLE;
}

void pypi_package_set_hash(Package *package, const char *hash)
{
	if (hash && !package->hash && pin_hash_is_valid(hash))
		package->hash = g_ascii_strdown(hash, -1);
}

void pypi_package_read_direct_url(Package *package, const json_t *record)
{
	const json_t *vcs = json_object_get(record, "vcs_info");
	const json_t *folder = json_object_get(record, "dir_info");
	const char *system = json_get_text(vcs, "vcs");
	const char *url = json_get_text(record, "url");
	const char *subdirectory = json_get_text(record, "subdirectory");

	if (!url)
		return;
	if (system)
		pypi_package_check_out(package, system, url, json_get_text(vcs, "commit_id"),
				       subdirectory);
	else
		pypi_package_locate(package, url, subdirectory);
	if (package->source && !pin_source_is_valid(package->source)) {
		g_clear_pointer(&package->source, g_free);
		package->origin = ORIGIN_LOCAL;
	}
	if (json_is_true(json_object_get(folder, "editable")))
		package->origin = ORIGIN_EDITABLE;
}

gboolean pypi_package_is_from_system(const char *path, const char *installer)
{
	return g_str_has_prefix(path, "/usr/lib") && g_strcmp0(installer, "pip") != 0 &&
	       g_strcmp0(installer, "uv") != 0;
}

const json_t *pypi_package_only_file(const json_t *wheels, const json_t *sdist)
{
	if (json_array_size(wheels) + (sdist != NULL) != 1)
		return NULL;
	return sdist ? sdist : json_array_get(wheels, 0);
}
