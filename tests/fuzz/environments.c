/* Each reader gets its input directly, so that it is not lost to another by a changed byte. */
#include "fuzz.h"

#include "base/file.h"
#include "formats/environments/environment_file.h"
#include "formats/environments/pasted.h"
#include "formats/json_line.h"
#include "formats/records/manifest_json.h"
#include "formats/toml.h"

typedef gboolean (*TreeFunc)(Reading *reading, json_t *root, GError **error);

/* Whatever was read can be saved, and reads back as the same environment. */
static void check_result(const Manifest *manifest, const GError *error)
{
	fuzz_check(manifest, error);
	if (!manifest)
		return;

	g_autoptr(GError) failure = NULL;
	g_autofree char *saved = manifest_to_text(manifest);
	g_autoptr(Manifest) again = environment_parse_for(saved, "saved", NULL, &failure);

	g_assert_no_error(failure);
	g_assert_cmpuint(again->unpinned->len, ==, manifest->unpinned->len);
	g_assert_cmpuint(again->packages->len, ==, manifest->packages->len);
}

static char *guess_python(G_GNUC_UNUSED const void *data)
{
	return g_strdup("3.11.2");
}

/* A file holds its own name, with line ends for commas. */
static char *read_name(const char *where, G_GNUC_UNUSED GError **error)
{
	return g_strdelimit(g_path_get_basename(where), ",", '\n');
}

static EnvironmentText describe_input(const char *text)
{
	static const Includer includer = { file_beside, read_name };

	return (EnvironmentText){
		.text = text,
		.where = "input",
		.includer = &includer,
		.guess_python = guess_python,
	};
}

void fuzz_run_reader(const FuzzTarget *target, const char *text)
{
	const EnvironmentText input = describe_input(text);
	g_autoptr(GError) error = NULL;
	g_auto(Reading) reading;

	reading_init(&reading, &input);

	g_autofree char *plain = pasted_remove(&reading, text, &error);
	g_autoptr(Manifest) manifest = plain && target->read_list(&reading, plain, &error)
					       ? reading_finish(&reading, &error)
					       : NULL;
	check_result(manifest, error);
}

static void any_format(const char *text)
{
	const EnvironmentText input = describe_input(text);
	g_autoptr(GError) error = NULL;
	g_autoptr(Manifest) manifest = environment_read(&input, &error);

	check_result(manifest, error);
}

static void paste(const char *text)
{
	const EnvironmentText input = describe_input(text);
	g_autoptr(GError) error = NULL;
	g_auto(Reading) reading;

	reading_init(&reading, &input);

	g_autoptr(Manifest) manifest =
		paste_read(&reading, text, &error) ? reading_finish(&reading, &error) : NULL;
	check_result(manifest, error);
}

static void manifest_file(const char *text)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Manifest) manifest = manifest_from_text(text, "input", &error);

	check_result(manifest, error);
}

static void toml_file(const char *text)
{
	g_autoptr(GError) error = NULL;
	guint line;
	g_autoptr(json_t) root = toml_parse(text, &line, &error);

	fuzz_check(root, error);
	if (root)
		toml_line_of(text, root, json_array_get(json_object_get(root, "package"), 0));
}

static void json_line(const char *text)
{
	g_autoptr(json_t) root = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
	const json_t *last = json_array_get(root, json_array_size(root) - 1);
	gboolean has_line = json_is_object(last) || json_is_array(last);

	g_assert_true((json_line_of(text, root, last) > 0) == has_line);
}

static gboolean from_json(TreeFunc read, Reading *reading, const char *text, GError **error)
{
	g_autoptr(json_t) root = json_loads(text, 0, NULL);

	return root ? read(reading, root, error) : reading_refuse(reading, error, "not JSON");
}

/* toml11 is slow under a sanitizer, so the same tree may come as JSON. */
static gboolean from_toml(TreeFunc read, Reading *reading, const char *text, GError **error)
{
	if (*text == '{')
		return from_json(read, reading, text, error);

	g_autoptr(json_t) root = toml_parse(text, &reading->line, error);

	return root && read(reading, root, error);
}

#define TREE_READER(name, parse, read)                                           \
	static gboolean name(Reading *reading, const char *text, GError **error) \
	{                                                                        \
		return parse(read, reading, text, error);                        \
	}

TREE_READER(pip_json, from_json, pip_list_read_json)
TREE_READER(pip_inspect, from_json, pip_inspect_read)
TREE_READER(conda_json, from_json, conda_list_read_json)
TREE_READER(pipfile_lock, from_json, pipfile_lock_read)
TREE_READER(uv_lock, from_toml, uv_lock_read)
TREE_READER(poetry_lock, from_toml, poetry_lock_read)
TREE_READER(pdm_lock, from_toml, pdm_lock_read)
TREE_READER(pylock, from_toml, pylock_read)

const FuzzTarget fuzz_environments[] = {
	{ "any-format", .take_text = any_format },
	{ "manifest", .take_text = manifest_file },
	{ "toml", .take_text = toml_file },
	{ "freeze", .read_list = freeze_read },
	{ "pip-list", .read_list = pip_list_read },
	{ "pip-json", .read_list = pip_json },
	{ "pip-inspect", .read_list = pip_inspect },
	{ "conda-list", .read_list = conda_list_read },
	{ "conda-json", .read_list = conda_json },
	{ "conda-yaml", .read_list = conda_yaml_read },
	{ "apt-list", .read_list = apt_list_read },
	{ "dpkg-list", .read_list = dpkg_list_read },
	{ "os-info", .read_list = os_info_read },
	{ "pipfile-lock", .read_list = pipfile_lock },
	{ "uv-lock", .read_list = uv_lock },
	{ "poetry-lock", .read_list = poetry_lock },
	{ "pylock", .read_list = pylock },
	{ "pdm-lock", .read_list = pdm_lock },
	{ "pixi-lock", .read_list = pixi_lock_read },
	{ "python-env", .read_list = python_env_read },
	{ "paste", .take_text = paste },
	{ "json-line", .take_text = json_line },
	{ 0 },
};
