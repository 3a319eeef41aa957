#include "formats/environments/readers.h"

#include "formats/environments/pypi_package.h"
#include "model/version.h"

gboolean pip_inspect_recognise(json_t *root)
{
	return json_is_array(json_object_get(root, "installed"));
}

static Package *read_distribution(const json_t *entry)
{
	const json_t *metadata = json_object_get(entry, "metadata");
	const char *location = json_get_text(entry, "metadata_location");
	const char *installer = json_get_text(entry, "installer");
	Package *package = pypi_package_new(json_get_text(metadata, "name"),
					    json_get_text(metadata, "version"));

	if (location && pypi_package_is_from_system(location, installer))
		package->origin = ORIGIN_SYSTEM;
	/* Conda's name the folder on the machine that built them. */
	else if (g_strcmp0(installer, "conda") != 0)
		pypi_package_read_direct_url(package, json_object_get(entry, "direct_url"));
	return package;
}

gboolean pip_inspect_read(Reading *reading, json_t *root, GError **error)
{
	const char *format = json_get_text(root, "version");
	const char *python =
		json_get_text(json_object_get(root, "environment"), "python_full_version");
	size_t i;
	json_t *entry;

	if (g_strcmp0(format, "0") != 0 && g_strcmp0(format, "1") != 0)
		return reading_refuse(reading, error,
				      "only version \"1\" of `pip inspect` is known; "
				      "use `pip freeze`, or upgrade lastgood");
	/* One that was built from a checkout ends in "+". */
	g_autofree char *release = python ? version_public(python) : NULL;
	if (release && !reading_add_python(reading, release, error))
		return FALSE;
	json_array_foreach (json_object_get(root, "installed"), i, entry) {
		reading->entry = entry;
		if (!reading_add(reading, read_distribution(entry), error))
			return FALSE;
	}
	return TRUE;
}
