#include "capture/distribution.h"

#include "base/json.h"
#include "base/text_order.h"
#include "capture/disk.h"
#include "capture/files.h"
#include "capture/record.h"
#include "formats/environments/pin.h"
#include "formats/environments/pypi_package.h"
#include "model/marker.h"
#include "model/requirement.h"
#include "model/version.h"

char *distribution_cut_description(char *text)
{
	for (char *end = strchr(text, '\n'); end; end = strchr(end + 1, '\n')) {
		if (end[1] == '\n' || (end[1] == '\r' && end[2] == '\n')) {
			*end = '\0';
			break;
		}
	}
	return text;
}

static char *read_headers(const FileTree *tree, const char *path)
{
	char *text = files_read(tree, path,
				g_str_has_suffix(path, ".dist-info") ? "METADATA" : "PKG-INFO");

	if (!text)
		text = files_read(tree, path, NULL); /* distutils wrote a lone file */
	return text ? distribution_cut_description(text) : NULL;
}

/* Old releases have bounds such as ">=1.0.*" that no longer parse; the dependency still counts. */
static Requirement *parse_dependency(const char *text)
{
	Requirement *requirement = requirement_parse(text, NULL);

	if (requirement)
		return requirement;

	g_autofree char *name = g_strndup(text, strcspn(text, "(<>=!~;"));
	g_autofree char *unbounded = g_strconcat(name, strchrnul(text, ';'), NULL);
	return requirement_parse(unbounded, NULL);
}

static void add_dependency(Package *package, const char *text, const char *python)
{
	g_autoptr(Requirement) requirement = parse_dependency(text);

	if (!requirement)
		return;
	if (requirement_applies(requirement, python, NULL)) {
		g_ptr_array_add(package->dependencies, g_steal_pointer(&requirement));
		return;
	}
	if (!package->optional)
		package->optional =
			g_ptr_array_new_with_free_func((GDestroyNotify)requirement_free);
	g_ptr_array_add(package->optional, g_steal_pointer(&requirement));
}

/* The sections of requires.txt are "[extra]", "[extra:marker]" and "[:marker]". */
static void read_egg_dependencies(Package *package, const FileTree *tree, const char *path,
				  const char *python)
{
	g_autofree char *text = files_read(tree, path, "requires.txt");
	gboolean applies = TRUE;

	for (char *rest = text; rest;) {
		char *line = g_strstrip(strsep(&rest, "\n"));

		if (*line == '[' && g_str_has_suffix(line, "]")) {
			line[strlen(line) - 1] = '\0';
			applies = line[1] == ':' && marker_holds(line + 2, python, NULL);
		} else if (applies && *line) {
			add_dependency(package, line, python);
		}
	}
}

static void read_dependencies(Package *package, const FileTree *tree, const char *path,
			      const char *headers, const char *python)
{
	g_auto(GStrv) declared = text_fields(headers, "Requires-Dist", ':');

	package->dependencies = g_ptr_array_new_with_free_func((GDestroyNotify)requirement_free);
	for (char **text = declared; *text; text++)
		add_dependency(package, *text, python);
	if (!declared[0])
		read_egg_dependencies(package, tree, path, python);
}

/* The distinct values at one position of the tags, sorted and joined by dots. */
static void append_tag_part(GString *build, char **tags, guint position)
{
	g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);

	for (char **tag = tags; *tag; tag++) {
		g_auto(GStrv) parts = g_strsplit(*tag, "-", 3);

		if (g_strv_length(parts) == 3 && name_is_valid(parts[position]))
			texts_add_once(values, parts[position]);
	}
	text_sort(values);
	for (guint i = 0; i < values->len; i++) {
		if (build->len > 0)
			g_string_append_c(build, i == 0 ? '-' : '.');
		g_string_append(build, values->pdata[i]);
	}
}

/* As the wheel's file name has it: "py2.py3-none-any". */
static char *read_build(const FileTree *tree, const char *path)
{
	g_autofree char *wheel = files_read(tree, path, "WHEEL");
	g_auto(GStrv) tags = text_fields(wheel, "Tag", ':');
	GString *build = g_string_new(NULL);

	for (guint position = 0; position < 3; position++)
		append_tag_part(build, tags, position);
	return g_string_free(build, build->len == 0);
}

/* PEP 610. */
static void read_direct_url(Package *package, const FileTree *tree, const char *path)
{
	g_autofree char *text = files_read(tree, path, "direct_url.json");
	g_autoptr(json_t) json = text ? json_loads(text, 0, NULL) : NULL;

	pypi_package_read_direct_url(package, json);
}

static void read_origin(Package *package, const FileTree *tree, const char *path)
{
	g_autofree char *installer = files_read(tree, path, "INSTALLER");
	g_autofree char *folder = g_path_get_dirname(path);

	if (pypi_package_is_from_system(path, installer)) {
		package->origin = ORIGIN_SYSTEM;
	} else if (g_str_has_suffix(path, ".egg-info") && !g_str_has_suffix(folder, "-packages")) {
		/* `setup.py develop` leaves the metadata in the checkout. */
		package->source = g_filename_to_uri(folder, NULL, NULL);
		package->origin = ORIGIN_EDITABLE;
	} else if (g_strcmp0(installer, "conda") != 0) {
		/* Conda's own name the folder on the machine that built them. */
		read_direct_url(package, tree, path);
	}
}

Package *distribution_read(const Layout *layout, const char *path)
{
	const FileTree *tree = layout->tree;
	g_autofree char *headers = read_headers(tree, path);
	g_autofree char *name = text_field(headers, "Name", ':');
	g_autofree char *version = text_field(headers, "Version", ':');

	if (!name || !version || !name_is_valid(g_strdelimit(name, " ", '-')) ||
	    !pin_version_is_valid(version))
		return NULL;

	g_autofree char *normal = name_normalise(name);
	Package *package = package_new(KIND_PYPI, normal, version);

	package->build = read_build(tree, path);
	read_origin(package, tree, path);
	read_dependencies(package, tree, path, headers, layout->version);
	record_read(package, tree, path);
	return package;
}
