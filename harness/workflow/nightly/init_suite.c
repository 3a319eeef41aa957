#include "workflow/nightly/init_suite.h"

#include "base/file.h"
#include "base/text_order.h"
#include "formats/toml.h"
#include "model/requirement.h"
#include "model/tests.h"
#include "workflow/nightly/init_requirements.h"

#define PYPROJECT "pyproject.toml"

/* What projects call the group or the extra that their tests need. */
static const char *const group_names[] = { "test", "tests", "testing", "dev" };

static const char *const group_files[] = {
	"requirements-%s.txt",
	"requirements_%s.txt",
	"%s-requirements.txt",
	"requirements/%s.txt",
};

static json_t *member(const json_t *table, const char *name, const char *inner)
{
	return json_object_get(json_object_get(table, name), inner);
}

/* An application often has a [project] table only to list its dependencies, and cannot be built. */
static gboolean is_installable(const json_t *pyproject)
{
	const json_t *tools = json_object_get(pyproject, "tool");
	const json_t *is_package = member(tools, "uv", "package");

	if (json_is_false(is_package) || json_is_false(member(tools, "poetry", "package-mode")))
		return FALSE;
	return json_is_true(is_package) || json_object_get(pyproject, "build-system") ||
	       g_file_test("setup.py", G_FILE_TEST_EXISTS) ||
	       (json_object_get(pyproject, "project") && g_file_test("src", G_FILE_TEST_IS_DIR));
}

/* Takes each group out of `groups` as it goes, so that a circle of includes ends. */
static void append_group(GString *lines, json_t *groups, const char *name)
{
	g_autoptr(json_t) entries = json_incref(json_object_get(groups, name));

	json_object_del(groups, name);
	for (size_t i = 0; i < json_array_size(entries); i++) {
		const json_t *entry = json_array_get(entries, i);

		if (json_is_string(entry))
			g_string_append_printf(lines, "%s\n", json_string_value(entry));
		else if (json_get_text(entry, "include-group"))
			append_group(lines, groups, json_get_text(entry, "include-group"));
	}
}

/* Poetry has its own syntax for versions, so only the names are taken. */
static void append_keys(GString *lines, json_t *table)
{
	const char *name;
	json_t *value;

	json_object_foreach (table, name, value) {
		if (strcmp(name, "python") != 0)
			g_string_append_printf(lines, "%s\n", name);
	}
}

static void append_groups(GString *lines, json_t *pyproject)
{
	json_t *poetry = member(pyproject, "tool", "poetry");

	for (size_t i = 0; i < G_N_ELEMENTS(group_names); i++) {
		append_group(lines, json_object_get(pyproject, "dependency-groups"),
			     group_names[i]);
		append_keys(lines, json_object_get(member(poetry, "group", group_names[i]),
						   "dependencies"));
	}
	append_group(lines, member(pyproject, "tool", "uv"), "dev-dependencies");
	append_keys(lines, json_object_get(poetry, "dev-dependencies"));
}

/* "-e .[test]". Only one extra is taken, since `dev` tends to add linters to `test`. */
static char *name_project(const json_t *extras)
{
	for (size_t i = 0; i < G_N_ELEMENTS(group_names); i++) {
		if (json_object_get(extras, group_names[i]))
			return g_strdup_printf("-e .[%s]", group_names[i]);
	}
	return g_strdup("-e .");
}

/* Takes `more`, which may be NULL. */
static void add_all(GPtrArray *requirements, GStrv more)
{
	for (char **text = more; text && *text; text++)
		texts_add_once(requirements, *text);
	g_strfreev(more);
}

static void add_files(const Context *context, GPtrArray *requirements, const char *group)
{
	for (size_t i = 0; i < G_N_ELEMENTS(group_files); i++) {
		g_autoptr(GString) path = g_string_new(group_files[i]);

		g_string_replace(path, "%s", group, 1);

		g_autofree char *text = file_read_text(path->str, NULL);
		if (text)
			add_all(requirements, init_parse_requirements(context, path->str, text));
	}
}

static gboolean names_package(const void *text, const void *name)
{
	g_autoptr(Requirement) requirement = requirement_parse(text, NULL);

	return requirement && g_str_equal(requirement->name, name);
}

static json_t *read_pyproject(void)
{
	g_autofree char *text = file_read_text(PYPROJECT, NULL);
	guint line = 0;

	return text ? toml_parse(text, &line, NULL) : NULL;
}

GStrv init_find_suite_requirements(const Context *context, const char *const *command)
{
	g_autoptr(GPtrArray) requirements = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(json_t) pyproject = read_pyproject();
	json_t *extras = member(pyproject, "project", "optional-dependencies");
	gboolean installable = is_installable(pyproject);
	g_autoptr(GString) lines = g_string_new(NULL);
	const char *source = NULL;
	g_auto(GStrv) own = init_find_requirements(context, &source);

	if (installable)
		g_ptr_array_add(requirements, name_project(extras));
	else
		append_keys(lines,
			    json_object_get(member(pyproject, "tool", "poetry"), "dependencies"));
	/* An installed project brings its dependencies along, as they are on each night. */
	if (!installable || g_strcmp0(source, PYPROJECT) != 0)
		add_all(requirements, g_steal_pointer(&own));
	for (size_t i = 0; i < G_N_ELEMENTS(group_names); i++) {
		if (!installable)
			append_group(lines, extras, group_names[i]);
		add_files(context, requirements, group_names[i]);
	}
	append_groups(lines, pyproject);
	add_all(requirements, init_parse_entries(context, PYPROJECT, lines->str));
	if (command_is_pytest(command) &&
	    !g_ptr_array_find_with_equal_func(requirements, "pytest", names_package, NULL))
		g_ptr_array_add(requirements, g_strdup("pytest"));
	if (requirements->len == 0)
		return NULL;
	g_ptr_array_add(requirements, NULL);
	return (GStrv)g_ptr_array_free(g_steal_pointer(&requirements), FALSE);
}

void init_check_layout(const Context *context)
{
	static const char *const settling[] = { "src", "setup.py", "setup.cfg" };
	g_autoptr(json_t) pyproject = read_pyproject();
	const char *backend = json_string_value(member(pyproject, "build-system", "build-backend"));
	const json_t *settings = member(pyproject, "tool", "setuptools");

	for (size_t i = 0; i < G_N_ELEMENTS(settling); i++) {
		if (g_file_test(settling[i], G_FILE_TEST_EXISTS))
			return;
	}
	if (!backend || !g_str_has_prefix(backend, "setuptools") ||
	    json_object_get(settings, "packages") || json_object_get(settings, "py-modules") ||
	    json_object_get(settings, "package-dir"))
		return;
	context_report(context, PROGRESS_WARNING,
		       "setuptools discovers this project's packages automatically, and will "
		       "mistake cases/ and manifests/ for packages; list yours in " PYPROJECT
		       ", as `packages` or "
		       "`py-modules` under [tool.setuptools], or the project cannot be built");
}
