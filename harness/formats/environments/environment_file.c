#include "formats/environments/environment_file.h"

#include "formats/environments/pasted.h"
#include "formats/environments/readers.h"
#include "formats/environments/rows.h"
#include "formats/json_line.h"
#include "formats/records/manifest_json.h"
#include "formats/toml.h"

/* In each table, the first that recognises a file gets it, and the last takes what is left. */
typedef struct {
	gboolean (*recognise)(json_t *root);
	gboolean (*read)(Reading *reading, json_t *root, GError **error);
} TreeReader;

static gboolean read_tree(Reading *reading, const TreeReader *reader, const Document *document,
			  GError **error)
{
	while (reader->recognise && !reader->recognise(document->root))
		reader++;
	reading->document = document;

	gboolean done = reader->read(reading, document->root, error);

	reading->document = NULL;
	return done;
}

static gboolean refuse_json(Reading *reading, G_GNUC_UNUSED json_t *root, GError **error)
{
	return reading_refuse(
		reading, error,
		"this JSON has no \"schema\", so it is not a manifest, and no list of "
		"pip or conda either; make one with 'lastgood snapshot'");
}

static const TreeReader json_readers[] = {
	{ conda_list_recognise_json, conda_list_read_json },
	{ pip_list_recognise_json, pip_list_read_json },
	{ pip_inspect_recognise, pip_inspect_read },
	{ pipfile_lock_recognise, pipfile_lock_read },
	{ NULL, refuse_json },
};

static gboolean refuse_toml(Reading *reading, G_GNUC_UNUSED json_t *root, GError **error)
{
	return reading_refuse(reading, error,
			      "this TOML file is not a uv.lock, poetry.lock, pdm.lock or "
			      "pylock.toml; pass the lock file, or a date with --with");
}

static const TreeReader toml_readers[] = {
	{ pylock_recognise, pylock_read },
	{ uv_lock_recognise, uv_lock_read },
	{ poetry_lock_recognise, poetry_lock_read },
	{ pdm_lock_recognise, pdm_lock_read },
	{ NULL, refuse_toml },
};

static gboolean is_toml(const char *text)
{
	return rows_any(
		text,
		"^(?:\\[\\[? *[a-z][\\w.-]* *\\]\\]?$|(?:lock-version|requires-python) *= *[\"'])");
}

static gboolean read_toml(Reading *reading, const char *text, GError **error)
{
	g_autoptr(json_t) root = toml_parse(text, &reading->line, error);

	if (!root)
		return reading_blame(reading, error);
	return read_tree(reading, toml_readers, &(Document){ text, root, toml_line_of }, error);
}

/* Also with something unknown above it, so that the error speaks of JSON and not of pins. */
static gboolean is_json(const char *text)
{
	return rows_any(text, "^(?:\\{|\\[ *(?:[{\\]]|$))");
}

static gboolean read_json(Reading *reading, const char *text, GError **error)
{
	json_error_t syntax;
	g_autoptr(json_t) root = json_loads(text, JSON_REJECT_DUPLICATES, &syntax);

	if (root)
		return read_tree(reading, json_readers, &(Document){ text, root, json_line_of },
				 error);
	reading->line = (guint)MAX(syntax.line, 0);
	return reading_refuse(reading, error, "not valid JSON: %s; fix the file, or save it again",
			      syntax.text);
}

static const struct text_reader {
	gboolean (*recognise)(const char *text);
	gboolean (*read)(Reading *reading, const char *text, GError **error);
} text_readers[] = {
	{ is_toml, read_toml },
	{ is_json, read_json },
	{ pixi_lock_recognise, pixi_lock_read },
	{ python_env_recognise, python_env_read },
	{ conda_yaml_recognise, conda_yaml_read },
	{ apt_list_recognise, apt_list_read },
	{ dpkg_list_recognise, dpkg_list_read },
	{ os_info_recognise, os_info_read },
	{ conda_list_recognise, conda_list_read },
	{ pip_list_recognise, pip_list_read },
	{ NULL, freeze_read },
};

/* In a JSON string its quotes would be escaped. In Pipfile.lock it is a package, and an object. */
static gboolean is_manifest(const char *text)
{
	return g_regex_match_simple("[{,][\\s\u00a0]*+\"schema\"\\s*+:\\s*+[^{]", text, G_REGEX_RAW,
				    0);
}

/* Only one that does not read as it is gets tidied, since that would change its variables too. */
static Manifest *read_manifest(Reading *reading, GError **error)
{
	Manifest *manifest = manifest_from_text(reading->input->text, reading->where, NULL);

	if (manifest)
		return manifest;

	g_autofree char *text = pasted_remove(reading, reading->input->text, error);

	manifest = text ? manifest_from_text(text, reading->where, error) : NULL;
	for (guint i = 0; manifest && i < reading->manifest->notes->len; i++)
		manifest_note(manifest, "%s", (char *)reading->manifest->notes->pdata[i]);
	return manifest;
}

Manifest *environment_read(const EnvironmentText *input, GError **error)
{
	g_auto(Reading) reading;

	reading_init(&reading, input);
	if (paste_recognise(input->text))
		return paste_read(&reading, input->text, error) ? reading_finish(&reading, error)
								: NULL;
	if (is_manifest(input->text))
		return read_manifest(&reading, error);

	g_autofree char *text = pasted_remove(&reading, input->text, error);
	const struct text_reader *reader = text_readers;

	if (!text)
		return NULL;
	while (reader->recognise && !reader->recognise(text))
		reader++;
	return reader->read(&reading, text, error) ? reading_finish(&reading, error) : NULL;
}

Manifest *environment_parse_for(const char *text, const char *where, const char *python,
				GError **error)
{
	return environment_read(
		&(EnvironmentText){ .text = text, .where = where, .python = python }, error);
}
