#include "formats/environments/project.h"

#include "base/file.h"
#include "base/text_find.h"
#include "base/walk.h"
#include "formats/environments/pypi_package.h"
#include "formats/toml.h"
#include "model/version.h"

static gboolean has(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

static char *read_text(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return file_read_text(path, NULL);
}

static json_t *read_pyproject(const char *folder)
{
	g_autofree char *text = read_text(folder, "pyproject.toml");
	guint line;

	return text ? toml_parse(text, &line, NULL) : NULL;
}

static json_t *tool_table(const json_t *pyproject, const char *tool)
{
	return json_object_get(json_object_get(pyproject, "tool"), tool);
}

/* Whether the folder holds something that an installer can build. */
static gboolean project_is_in(const char *folder)
{
	g_autoptr(json_t) pyproject = read_pyproject(folder);
	const json_t *poetry = tool_table(pyproject, "poetry");

	if (json_is_false(json_object_get(poetry, "package-mode")))
		return FALSE;
	return has(folder, "setup.py") || poetry || json_object_get(pyproject, "project") ||
	       json_object_get(pyproject, "build-system");
}

char *project_find_here(void)
{
	g_autofree char *folder = realpath(".", NULL);

	while (folder && !project_is_in(folder)) {
		g_autofree char *below = g_steal_pointer(&folder);

		if (!has(below, ".git") && !g_str_equal(below, "/"))
			folder = g_path_get_dirname(below);
	}
	return g_steal_pointer(&folder);
}

static char *find_name(const char *folder, const char *file, const char *pattern)
{
	g_autofree char *text = read_text(folder, file);

	return text_first_group(pattern, text);
}

char *project_name(const char *folder)
{
	g_autoptr(json_t) pyproject = read_pyproject(folder);
	g_autofree char *name =
		g_strdup(json_get_text(json_object_get(pyproject, "project"), "name"));

	if (!name)
		name = g_strdup(json_get_text(tool_table(pyproject, "poetry"), "name"));
	if (!name)
		name = find_name(folder, "setup.cfg",
				 "(?m)^\\[metadata\\][^[]*?^name *[=:] *([\\w.-]+)");
	if (!name)
		name = find_name(folder, "setup.py",
				 "\\bsetup\\(\\s*name *= *[\"']([\\w.-]+)[\"']\\s*[,)]");
	return name && name_is_valid(name) ? name_normalise(name) : NULL;
}

Package *project_pin(const char *folder)
{
	g_autofree char *real = realpath(folder, NULL);

	if (!real || !project_is_in(real))
		return NULL;

	g_autofree char *name = project_name(real);
	g_autofree char *last = g_path_get_basename(real);
	Package *pin = pypi_package_new(name ? name : name_is_valid(last) ? last : "project", NULL);

	pypi_package_locate(pin, real, NULL);
	pin->origin = ORIGIN_EDITABLE;
	return pin;
}

char *project_folder_of(const Package *pin)
{
	if (pin->kind != KIND_PYPI || !pin->source || !g_str_has_prefix(pin->source, "file:"))
		return NULL;

	g_auto(GStrv) parts = g_strsplit(pin->source, "#subdirectory=", 2);
	g_autofree char *top = g_filename_from_uri(parts[0], NULL, NULL);
	g_autofree char *path = top ? g_build_filename(top, parts[1], NULL) : NULL;
	g_autofree char *folder = path ? realpath(path, NULL) : NULL;

	return folder && project_is_in(folder) ? g_steal_pointer(&folder) : NULL;
}

GStrv project_default_groups(const char *folder)
{
	g_autoptr(json_t) pyproject = folder ? read_pyproject(folder) : NULL;
	const json_t *groups = json_object_get(tool_table(pyproject, "uv"), "default-groups");

	if (json_is_array(groups))
		return json_to_strv(groups);
	return g_strsplit(json_is_string(groups) ? json_string_value(groups) : "dev", " ", 1);
}

gboolean project_is_pdm_distribution(const char *folder)
{
	g_autoptr(json_t) pyproject = read_pyproject(folder);

	return !json_is_false(json_object_get(tool_table(pyproject, "pdm"), "distribution"));
}

GStrv project_build_requirements(const char *folder)
{
	g_autoptr(json_t) pyproject = read_pyproject(folder);
	const json_t *named =
		json_object_get(json_object_get(pyproject, "build-system"), "requires");

	return named ? json_to_strv(named) : g_strsplit("setuptools wheel", " ", -1);
}

static void add_project(GPtrArray *pins, const char *path, const char *from)
{
	g_autofree char *folder = g_canonicalize_filename(path, from);
	g_autoptr(Package) pin = project_pin(folder);

	for (guint i = 0; pin && i < pins->len; i++) {
		if (g_str_equal(((const Package *)pins->pdata[i])->name, pin->name))
			return;
	}
	if (pin)
		g_ptr_array_add(pins, g_steal_pointer(&pin));
}

static void add_paths(GPtrArray *pins, json_t *sources, const char *folder)
{
	const char *name;
	json_t *source;

	json_object_foreach (sources, name, source) {
		if (json_get_text(source, "path"))
			add_project(pins, json_get_text(source, "path"), folder);
	}
}

/* A member finds its workspace in a folder above it. */
static void add_members(GPtrArray *pins, const char *folder)
{
	g_autoptr(json_t) pyproject = read_pyproject(folder);
	const json_t *workspace = json_object_get(tool_table(pyproject, "uv"), "workspace");
	g_auto(GStrv) patterns = json_to_strv(json_object_get(workspace, "members"));
	g_autofree char *above = g_path_get_dirname(folder);

	for (char **pattern = patterns; *pattern; pattern++) {
		g_auto(GStrv) members = walk_matches(folder, *pattern);

		for (char **member = members; *member; member++)
			add_project(pins, *member, folder);
	}
	if (workspace)
		add_project(pins, ".", folder);
	else if (!has(folder, ".git") && !g_str_equal(above, folder))
		add_members(pins, above);
}

GPtrArray *project_list_neighbours(const char *folder)
{
	GPtrArray *pins = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);

	add_project(pins, ".", folder);
	add_members(pins, folder);
	for (guint i = 0; i < pins->len; i++) {
		g_autofree char *each = project_folder_of(pins->pdata[i]);
		g_autoptr(json_t) pyproject = each ? read_pyproject(each) : NULL;

		add_paths(pins, json_object_get(tool_table(pyproject, "uv"), "sources"), each);
		add_paths(pins, json_object_get(tool_table(pyproject, "poetry"), "dependencies"),
			  each);
	}
	return pins;
}

char *project_requirement(const char *text)
{
	g_autoptr(GRegex) form = g_regex_new(
		"^(?:(?:-e|--editable)[ =]*|(?=[./]|file:))(?:file:(?://)?)?(.+?)(\\[.*\\])?$",
		G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(form, text, 0, &match))
		return g_strdup(text);

	g_autofree char *folder = g_match_info_fetch(match, 1);
	g_autofree char *extras = g_match_info_fetch(match, 2);
	g_autoptr(Package) pin = project_pin(folder);

	if (!pin)
		return g_strdup(text);
	return g_strconcat(pin->name, extras ? extras : "", " @ ", pin->source, NULL);
}
