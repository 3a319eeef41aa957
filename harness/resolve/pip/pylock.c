#include "resolve/pip/pylock.h"

#include "base/file.h"
#include "base/redact.h"
#include "base/temp_folder.h"
#include "base/text_find.h"
#include "formats/toml.h"
#include "model/manifest_pins.h"
#include "model/version.h"
#include "resolve/pip/pin.h"

#define URI_FLAGS (G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED)

/* uv would build a source archive only to learn what it requires, which is not asked here. */
static char *spare_builds(Index *index, const GPtrArray *pins, const char *python)
{
	g_autoptr(GPtrArray) sources = pins_to_build(index, pins, python);
	GString *settings = g_string_new(NULL);

	for (guint i = 0; i < sources->len; i++)
		pin_declare_metadata(settings, sources->pdata[i], "");
	return g_string_free(settings, FALSE);
}

static char *write_lock(Tools *tools, const GPtrArray *pins, const char *python, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(TempFolder) scratch = temp_folder_new(error);

	if (!scratch || !pins_check(tools_index(tools), pins, python, error))
		return NULL;

	g_autofree char *path = g_build_filename(scratch, "pylock.toml", NULL);
	g_autofree char *settings = g_build_filename(scratch, "uv.toml", NULL);
	g_autofree char *metadata = spare_builds(tools_index(tools), pins, python);

	g_strv_builder_add_many(builder, "pip", "compile", "-", "--no-deps", "--no-header",
				"--output-file", path, "--config-file", settings, NULL);
	if (!file_write(settings, metadata, -1, error) ||
	    !interpreters_pass(tools_interpreters(tools), python, builder, error))
		return NULL;
	pins_limit_own_builds(tools_index(tools), pins, python, builder);

	g_autofree char *input = pins_requirements(tools_index(tools), pins);
	g_auto(GStrv) arguments = g_strv_builder_end(builder);
	if (!uv_run(tools_uv(tools), (const char *const *)arguments, input, error))
		return NULL;
	return file_read_text(path, error);
}

/* uv allows every later Python, but lists the wheels of this one alone. */
static char *limit_python(const char *lock, const char *python)
{
	g_autofree char *exact = g_strdup_printf("requires-python = \"==3.%u.*\"",
						 (guint)version_release_part(python, 1));

	return text_replace("(?m)^requires-python = [^\\n]*", lock, exact);
}

char *pylock_write(Tools *tools, const Manifest *manifest, GError **error)
{
	g_autoptr(GPtrArray) pins = manifest_distributions(manifest);
	const char *python = manifest_python(manifest);

	if (!tools_start(tools, error))
		return NULL;

	g_autofree char *lock = write_lock(tools, pins, python, error);
	g_autofree char *public = redact_urls(lock);
	return lock ? limit_python(public, python) : NULL;
}

static void locked_file_free(void *data)
{
	LockedFile *file = data;

	g_free(file->name);
	g_free(file->url);
	g_free(file->sha256);
	g_free(file->filename);
	g_free(file);
}

static char *file_name(const char *url)
{
	g_autofree char *path = g_strndup(url, strcspn(url, "?#"));
	g_autofree char *plain = g_uri_unescape_string(path, NULL);

	return g_path_get_basename(plain ? plain : path);
}

static void add_file(GPtrArray *files, const json_t *package, const json_t *entry)
{
	const char *url = json_get_text(entry, "url");

	if (!url)
		return;

	LockedFile *file = g_new(LockedFile, 1);
	file->name = g_strdup(json_get_text(package, "name"));
	file->url = g_strdup(url);
	file->sha256 = g_strdup(json_get_text(json_object_get(entry, "hashes"), "sha256"));
	file->filename = file_name(url);
	file->is_wheel = g_str_has_suffix(file->filename, ".whl");
	g_ptr_array_add(files, file);
}

static void add_files(GPtrArray *files, const json_t *package)
{
	const json_t *wheels = json_object_get(package, "wheels");

	for (size_t i = 0; i < json_array_size(wheels); i++)
		add_file(files, package, json_array_get(wheels, i));
	if (json_array_size(wheels) == 0)
		add_file(files, package, json_object_get(package, "sdist"));
	add_file(files, package, json_object_get(package, "archive"));
}

GPtrArray *pylock_list_files(Tools *tools, const GPtrArray *pins, const char *python,
			     GError **error)
{
	g_autofree char *text = write_lock(tools, pins, python, error);
	guint line;
	g_autoptr(json_t) lock = text ? toml_parse(text, &line, error) : NULL;

	if (!lock)
		return NULL;

	const json_t *packages = json_object_get(lock, "packages");
	GPtrArray *files = g_ptr_array_new_with_free_func(locked_file_free);

	for (size_t i = 0; i < json_array_size(packages); i++)
		add_files(files, json_array_get(packages, i));
	return files;
}

static gboolean same_server(GUri *a, GUri *b)
{
	return g_str_equal(g_uri_get_scheme(a), g_uri_get_scheme(b)) &&
	       g_strcmp0(g_uri_get_host(a), g_uri_get_host(b)) == 0 &&
	       g_uri_get_port(a) == g_uri_get_port(b);
}

/* Of the settings' locations, one on that file's server that names a user; or NULL. */
static const char *find_login(const Settings *settings, GUri *file)
{
	const GPtrArray *lists[] = { settings->indexes, settings->find_links };

	for (size_t l = 0; l < G_N_ELEMENTS(lists); l++) {
		for (guint i = 0; i < lists[l]->len; i++) {
			g_autoptr(GUri) index = g_uri_parse(lists[l]->pdata[i], URI_FLAGS, NULL);

			if (index && g_uri_get_userinfo(index) && same_server(index, file))
				return lists[l]->pdata[i];
		}
	}
	return NULL;
}

char *locked_file_address(const LockedFile *locked, Index *index)
{
	g_autoptr(GUri) file = g_uri_parse(locked->url, URI_FLAGS, NULL);
	gboolean lacks_login = file && !g_uri_get_userinfo(file);
	const char *location = lacks_login ? find_login(index_settings(index), file) : NULL;

	if (!location)
		return g_strdup(locked->url);

	g_autofree char *address = index_address(index, location);
	g_autoptr(GUri) login = g_uri_parse(address, URI_FLAGS, NULL);

	return g_strconcat(g_uri_get_scheme(file), "://", g_uri_get_userinfo(login), "@",
			   strstr(locked->url, "://") + strlen("://"), NULL);
}
