#include "formats/records/track_file.h"

#include "base/error.h"
#include "base/file.h"
#include "base/spelling.h"
#include "base/text_order.h"
#include "formats/environments/pin.h"
#include "formats/environments/project.h"
#include "formats/fields.h"
#include "formats/records/manifest_json.h"

static gboolean check_python(const char *text, GError **error)
{
	if (pin_python_is_valid(text))
		return TRUE;
	return error_refuse(error, "'%s' is not a version of Python, such as 3.12", text);
}

const char *track_field_for_option(const char *line)
{
	static const char *const fields[][2] = {
		{ "^(-i|--index-url)", "index_url" },
		{ "^--extra-index-url", "extra_index_urls" },
		{ "^(-f|--find-links)", "find_links" },
		{ "^--pre$", "prereleases" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
		if (g_regex_match_simple(fields[i][0], line, G_REGEX_RAW, 0))
			return fields[i][1];
	}
	return NULL;
}

/* The message does not repeat it, since it may have a password. */
static gboolean check_place(const char *text, GError **error)
{
	gboolean is_url = strstr(text, "://") != NULL;

	if (*text == '-' || (is_url && strpbrk(text, " \t\r\n")))
		return error_refuse(error, "give one URL or folder, without spaces or an option");
	if (strstr(text, "${"))
		return error_refuse(
			error,
			"variables are not expanded; a password belongs in .netrc or a keyring");
	if (is_url &&
	    !g_regex_match_simple("^(https?|file)://", text, G_REGEX_RAW | G_REGEX_CASELESS, 0))
		return error_refuse(error, "a URL must begin with https://, http:// or file://");
	return index_options_check_place(text, error);
}

/* A track may follow a project's folder. */
static gboolean check_requirement(const char *text, GError **error)
{
	const char *field = track_field_for_option(text);

	if (field)
		return error_refuse(error, "that option of pip is the field '%s' of a track",
				    field);
	if (g_str_has_prefix(text, "git+") || g_str_has_prefix(text, "-e git+"))
		return error_refuse(error, "name the package too, as in \"NAME @ git+URL\"");

	g_autofree char *named = project_requirement(text);
	return fields_check_requirement(named, error);
}

static const Field track_fields[] = {
	{ "schema", FIELD_SCHEMA, .required = TRUE },
	{ "description", .type = FIELD_TEXT },
	{ "requirements", FIELD_TEXTS, .required = TRUE, .check = check_requirement },
	{ "python", FIELD_TEXT, .check = check_python },
	{ "index_url", FIELD_TEXT, .check = check_place },
	{ "extra_index_urls", FIELD_TEXTS, .check = check_place },
	{ "find_links", FIELD_TEXTS, .check = check_place },
	{ "prereleases", .type = FIELD_FLAG },
	{ "variables", .type = FIELD_VARIABLES },
	{ "cases", .type = FIELD_TEXTS },
	{ "tags", .type = FIELD_TEXTS },
	{ "targets", .type = FIELD_TEXTS },
	{ 0 },
};

void track_free(Track *track)
{
	if (!track)
		return;
	g_free(track->name);
	g_free(track->manifest_path);
	g_free(track->description);
	g_strfreev(track->requirements);
	g_free(track->python);
	g_ptr_array_unref(track->variables);
	index_options_clear(&track->index);
	g_strfreev(track->cases);
	g_strfreev(track->tags);
	g_strfreev(track->targets);
	g_free(track);
}

GStrv track_names(void)
{
	g_autoptr(GDir) folder = g_dir_open(TRACK_FOLDER, 0, NULL);
	GPtrArray *names = g_ptr_array_new();

	for (const char *file; folder && (file = g_dir_read_name(folder));) {
		if (file[0] != '.' && g_str_has_suffix(file, TRACK_SUFFIX))
			g_ptr_array_add(names,
					g_strndup(file, strlen(file) - strlen(TRACK_SUFFIX)));
	}
	return texts_to_sorted_strv(names);
}

gboolean track_check_name(const char *name, GError **error)
{
	g_auto(GStrv) names = track_names();

	if (g_strv_contains((const char *const *)names, name))
		return TRUE;

	g_autofree char *advice = names[0] ? spelling_advice(name, (const char *const *)names)
					   : g_strdup("`lastgood init` writes one");
	return error_refuse(error, "there is no track '%s' in " TRACK_FOLDER "/; %s", name, advice);
}

static GPtrArray *read_variables(json_t *object)
{
	GPtrArray *variables = g_ptr_array_new_with_free_func((GDestroyNotify)package_unref);
	const char *name;
	json_t *value;

	json_object_foreach (object, name, value)
		g_ptr_array_add(variables,
				package_new(KIND_VARIABLE, name, json_string_value(value)));
	return variables;
}

Track *track_read(const char *name, GError **error)
{
	g_autofree char *path = g_strconcat(TRACK_FOLDER "/", name, TRACK_SUFFIX, NULL);
	g_autofree char *text = track_check_name(name, error) ? file_read_text(path, error) : NULL;
	g_autoptr(json_t) root = text ? fields_parse(text, path, track_fields, error) : NULL;

	if (!root)
		return NULL;

	g_autoptr(Track) track = g_new0(Track, 1);

	track->name = g_strdup(name);
	track->manifest_path = g_strconcat(TRACK_FOLDER "/", name, ".json", NULL);
	track->description = g_strdup(json_get_text(root, "description"));
	track->requirements = json_get_texts(root, "requirements");
	track->python = g_strdup(json_get_text(root, "python"));
	track->variables = read_variables(json_object_get(root, "variables"));
	track->index.index_url = g_strdup(json_get_text(root, "index_url"));
	track->index.extra_index_urls = json_get_texts(root, "extra_index_urls");
	track->index.find_links = json_get_texts(root, "find_links");
	track->prereleases = json_is_true(json_object_get(root, "prereleases"));
	track->cases = json_get_texts(root, "cases");
	track->tags = json_get_texts(root, "tags");
	track->targets = json_get_texts(root, "targets");
	if (track->requirements)
		return g_steal_pointer(&track);

	error_refuse(error,
		     "%s: 'requirements' is empty; list the packages to follow, such as [\"jax\"]",
		     path);
	return NULL;
}

char *track_text_new(const char *description, const char *const *requirements, const char *python)
{
	g_autoptr(json_t) root = json_pack("{s:i, s:o, s:s*, s:o}", "schema", 1, "description",
					   json_text(description), "python", python, "requirements",
					   json_from_strv(requirements));
	g_autofree char *text = json_to_text(root, JSON_INDENT(2));

	return g_strconcat(text, "\n", NULL);
}

char *track_manifest_text(const Track *track, const Manifest *manifest)
{
	g_autoptr(Manifest) described = manifest_copy(manifest);

	g_free(described->description);
	described->description = g_strdup_printf(
		"Resolved from %s" TRACK_SUFFIX " by lastgood nightly", track->name);
	return manifest_to_text(described);
}
