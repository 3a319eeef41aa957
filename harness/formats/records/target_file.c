#include "formats/records/target_file.h"

#include "base/asset.h"
#include "base/error.h"
#include "base/file.h"
#include "base/spelling.h"
#include "formats/fields.h"

#define BUILTIN_FOLDER "run/targets/"
#define DEFINITION "target.json"

static const char *const isolations[] = { "none", "network", NULL };

static const Field target_fields[] = {
	{ "schema", FIELD_SCHEMA, .required = TRUE },
	{ "title", FIELD_TEXT, .required = TRUE },
	{ "variables", .type = FIELD_VARIABLES },
	{ "isolation", FIELD_TEXT, .choices = isolations },
	{ "isolation_required", .type = FIELD_FLAG },
	{ "exclusive", .type = FIELD_FLAG },
	{ "accelerator", .type = FIELD_TEXT },
	{ "wrapper", .type = FIELD_TEXTS },
	{ 0 },
};

GStrv target_list_builtin(void)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	for (const Asset *asset = asset_table; asset->name; asset++) {
		if (!g_str_has_prefix(asset->name, BUILTIN_FOLDER) ||
		    !g_str_has_suffix(asset->name, "/" DEFINITION))
			continue;

		g_autofree char *name = g_path_get_dirname(asset->name + strlen(BUILTIN_FOLDER));
		g_strv_builder_add(names, name);
	}
	return g_strv_builder_end(names);
}

/* Leaves `text` NULL if the target has no such file. */
static gboolean read_part(const char *name_or_path, const char *file, char **text, GError **error)
{
	g_autofree char *path = g_build_filename(name_or_path, file, NULL);

	if (!strchr(name_or_path, '/')) {
		g_autofree char *name = g_strconcat(BUILTIN_FOLDER, path, NULL);
		const Asset *asset = asset_find(name);

		*text = asset ? g_strdup(asset->data) : NULL;
		return TRUE;
	}
	if (!g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
		return TRUE;
	*text = file_read_text(path, error);
	return *text != NULL;
}

static void set_unknown_error(const char *name_or_path, GError **error)
{
	if (strchr(name_or_path, '/')) {
		error_refuse(error, "%s is not a target: it has no " DEFINITION, name_or_path);
		return;
	}

	g_auto(GStrv) names = target_list_builtin();
	g_autofree char *advice = spelling_advice(name_or_path, (const char *const *)names);

	error_refuse(error, "no built-in target is called '%s' (for a folder, write ./%s); %s",
		     name_or_path, name_or_path, advice);
}

static GStrv read_variables(json_t *object)
{
	GStrv variables = g_new0(char *, 1);
	const char *name;
	json_t *value;

	json_object_foreach (object, name, value)
		variables = g_environ_setenv(variables, name, json_string_value(value), TRUE);
	return variables;
}

static char *hash_target(const Target *target, const json_t *definition)
{
	g_autoptr(json_t) parts = json_pack("[Ooo]", definition, json_text(target->prelude),
					    json_text(target->check));
	g_autofree char *text = json_to_text(parts, JSON_SORT_KEYS);

	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

Target *target_load(const char *name_or_path, GError **error)
{
	g_autoptr(Target) target = g_new0(Target, 1);
	g_autofree char *text = NULL;

	if (!read_part(name_or_path, DEFINITION, &text, error) ||
	    !read_part(name_or_path, "prelude.py", &target->prelude, error) ||
	    !read_part(name_or_path, "check.py", &target->check, error))
		return NULL;
	if (!text) {
		set_unknown_error(name_or_path, error);
		return NULL;
	}

	g_autofree char *where = g_build_filename(name_or_path, DEFINITION, NULL);
	g_autoptr(json_t) root = fields_parse(text, where, target_fields, error);
	if (!root)
		return NULL;

	target->name = g_path_get_basename(name_or_path);
	target->title = g_strdup(json_get_text(root, "title"));
	target->variables = read_variables(json_object_get(root, "variables"));
	target->isolated = g_strcmp0(json_get_text(root, "isolation"), "network") == 0;
	target->isolation_required = json_is_true(json_object_get(root, "isolation_required"));
	target->exclusive = json_is_true(json_object_get(root, "exclusive"));
	target->accelerator = g_strdup(json_get_text(root, "accelerator"));
	target->wrapper = json_to_strv(json_object_get(root, "wrapper"));
	target->hash = hash_target(target, root);
	if (target->isolation_required && !target->isolated) {
		error_refuse(error, "%s: 'isolation_required' needs \"isolation\": \"network\"",
			     where);
		return NULL;
	}
	if (target->wrapper[0] && strchr(target->wrapper[0], '/')) {
		g_autofree char *folder = g_canonicalize_filename(name_or_path, NULL);
		g_autofree char *relative = target->wrapper[0];

		target->wrapper[0] = g_canonicalize_filename(relative, folder);
	}
	return g_steal_pointer(&target);
}
