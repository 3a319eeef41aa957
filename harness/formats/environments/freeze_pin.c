#include "formats/environments/freeze_pin.h"

#include "formats/environments/archive_name.h"
#include "formats/environments/pin.h"
#include "formats/environments/project.h"
#include "formats/environments/pypi_package.h"

#define OPTION " --"
#define MARKER " ; "

static gboolean is_location(const char *entry)
{
	size_t length = strcspn(entry, " @");

	return *entry == '.' || (memchr(entry, '/', length) && !memchr(entry, '=', length)) ||
	       (g_uri_peek_scheme(entry) && strstr(entry, ":/")) || g_str_has_suffix(entry, ".whl");
}

Requirement *freeze_pin_parse(const Reading *reading, const char *entry, GError **error)
{
	const char *options = strstr(entry, OPTION);
	g_autoptr(GString) pin = g_string_new_len(entry, options ? options - entry : -1);
	Requirement *requirement = requirement_parse(pin->str, NULL);

	if (requirement && (requirement->url || !g_str_has_suffix(pin->str, ".whl")))
		return requirement;
	requirement_free(requirement);
	if (is_location(pin->str)) {
		g_autofree char *url = g_strndup(entry, strcspn(entry, " "));
		g_autofree char *name = archive_package_name(url);

		if (!name) {
			reading_refuse(reading, error, "%s names no package; write NAME @ %s", url,
				       url);
			return NULL;
		}
		g_string_prepend(g_string_prepend(pin, " @ "), name);
	}
	requirement = requirement_parse(pin->str, error);
	if (!requirement)
		reading_blame(reading, error);
	return requirement;
}

Package *freeze_pin_package(const Requirement *requirement)
{
	size_t signs = strspn(requirement->specifier, "=");
	const char *version = requirement->specifier + signs;

	if (!requirement->url && (signs < 2 || !pin_version_is_valid(version)))
		return NULL;

	Package *package = pypi_package_new(requirement->name, version);
	if (requirement->url)
		pypi_package_locate(package, requirement->url, NULL);
	return package;
}

/* Several hashes name the files of a release, and do not tell which one was installed. */
gboolean freeze_pin_read_options(Reading *reading, const char *entry, Package *package,
				 GError **error)
{
	const char *options = strstr(entry, OPTION);
	g_auto(GStrv) words = g_strsplit_set(options ? options : "", " =", -1);
	gboolean is_hash = FALSE;
	const char *hash = NULL;
	guint hashes = 0;

	for (char **word = words; *word; word++) {
		if (g_str_has_prefix(*word, "--")) {
			is_hash = g_str_equal(*word, "--hash");
			if (!is_hash)
				reading_note(reading, "ignored the option %s", *word);
		} else if (**word && is_hash) {
			if (!pin_hash_is_valid(*word))
				return reading_refuse(reading, error,
						      "write a hash as --hash=sha256:DIGEST");
			hash = *word;
			hashes++;
		}
	}
	pypi_package_set_hash(package, hashes == 1 ? hash : NULL);
	return TRUE;
}

gboolean freeze_pin_is_nameless_folder(const char *entry)
{
	if (*entry != '.' && *entry != '/' && !g_str_has_prefix(entry, "file:"))
		return FALSE;

	g_autofree char *location = g_strndup(entry, strcspn(entry, " "));
	g_autofree char *name = archive_package_name(location);
	const char *rest = entry + strlen(location);

	/* Neither "..." for lines that were cut, nor a warning that starts with a path. */
	return !name && !g_str_has_prefix(location, "...") &&
	       (!*rest || g_str_has_prefix(rest, MARKER));
}

/* pip reads a path from the current folder, and freezes a checkout as its repository's URL. */
static Package *find_project(const Reading *reading, const char *location, const char *name)
{
	if (!reading->input->folder)
		return NULL;

	g_autofree char *plain = g_strndup(location, strcspn(location, "[#"));
	g_autofree char *absolute = g_filename_from_uri(plain, NULL, NULL);
	const char *relative = plain + (g_str_has_prefix(plain, "file:") ? strlen("file:") : 0);
	const char *path = absolute ? absolute : relative;
	Package *project = project_pin(path);

	if (project || !name)
		return project ? project : reading_find_project(reading, path);
	return reading_find_own_project(reading, name);
}

gboolean freeze_pin_add_checkout(Reading *reading, const char *entry, const char *comment,
				 GError **error)
{
	const char *marker = strstr(entry, MARKER);
	g_autofree char *location =
		g_strndup(entry, marker ? (gsize)(marker - entry) : strlen(entry));
	g_autofree char *name = archive_package_name(location);
	g_autoptr(Requirement) commented = comment ? requirement_parse(comment, NULL) : NULL;
	g_autoptr(Package) package =
		commented && !commented->url ? freeze_pin_package(commented) : NULL;
	g_autoptr(Package) project = find_project(reading, location, name);
	gboolean applies;

	if (!package && !name && !project) {
		reading_note(reading, "left out the checkout %s, which names no package", location);
		return TRUE;
	}
	if (!package)
		package = pypi_package_new(name ? name : project->name, NULL);
	if (project && strchr(location, '['))
		reading_note(reading,
			     "the extras of %s are ignored; only the packages that the file lists "
			     "are installed",
			     package->name);
	pypi_package_locate(package, project ? project->source : location, NULL);
	pypi_package_set_editable(package, TRUE);
	if (!reading_admit(reading, package->name, marker ? marker + strlen(MARKER) : NULL,
			   &applies, error))
		return FALSE;
	return !applies || reading_add(reading, g_steal_pointer(&package), error);
}
