#include "formats/fields.h"

#include "base/error.h"
#include "base/spelling.h"
#include "model/requirement.h"

static gboolean check_object(json_t *object, const char *prefix, const Field *fields,
			     GError **error);

static gboolean refuse(const char *path, const char *expected, GError **error)
{
	return error_refuse(error, "'%s' must be %s", path, expected);
}

static gboolean check_text(const json_t *value, const char *path, const Field *field,
			   GError **error)
{
	const char *text = json_string_value(value);

	if (!text || *text == '\0')
		return refuse(path, "text in double quotes, and not empty", error);
	if (field->choices && !g_strv_contains(field->choices, text)) {
		g_autofree char *advice = spelling_advice(text, field->choices);

		return error_refuse(error, "'%s' cannot be '%s'; %s", path, text, advice);
	}
	if (field->check && !field->check(text, error)) {
		g_prefix_error(error, "'%s': ", path);
		return FALSE;
	}
	return TRUE;
}

static gboolean check_item(json_t *item, const char *path, const Field *field, GError **error)
{
	if (field->type == FIELD_TEXTS)
		return check_text(item, path, field, error);
	if (!json_is_object(item))
		return refuse(path, "an object, in { }", error);

	g_autofree char *prefix = g_strconcat(path, ".", NULL);
	return check_object(item, prefix, field->members, error);
}

static gboolean check_list(const json_t *list, const char *path, const Field *field, GError **error)
{
	if (!json_is_array(list))
		return refuse(path, "a list, in [ ]", error);
	for (size_t i = 0; i < json_array_size(list); i++) {
		g_autofree char *item_path = g_strdup_printf("%s[%zu]", path, i);

		if (!check_item(json_array_get(list, i), item_path, field, error))
			return FALSE;
	}
	return TRUE;
}

static gboolean check_variables(json_t *object, const char *path, GError **error)
{
	const char *name;
	json_t *value;

	if (!json_is_object(object))
		return refuse(path, "an object, in { }", error);
	json_object_foreach (object, name, value) {
		g_autofree char *item_path = g_strconcat(path, ".", name, NULL);

		if (*name == '\0' || strchr(name, '='))
			return refuse(item_path, "a variable's name, without '='", error);
		if (!json_is_string(value))
			return refuse(item_path, "text in double quotes", error);
	}
	return TRUE;
}

static gboolean check_value(json_t *value, const char *path, const Field *field, GError **error)
{
	switch (field->type) {
	case FIELD_SCHEMA:
		return json_integer_value(value) == 1 ||
		       refuse(path, "1; a higher one needs a newer lastgood", error);
	case FIELD_TEXT:
		return check_text(value, path, field, error);
	case FIELD_FLAG:
		return json_is_boolean(value) || refuse(path, "true or false", error);
	case FIELD_SECONDS:
		return json_number_value(value) > 0 ||
		       refuse(path, "a number of seconds above 0", error);
	case FIELD_COUNT:
		return json_integer_value(value) > 0 ||
		       refuse(path, "a whole number above 0", error);
	case FIELD_VARIABLES:
		return check_variables(value, path, error);
	case FIELD_TEXTS:
	case FIELD_OBJECTS:
		break;
	}
	return check_list(value, path, field, error);
}

static gboolean check_names(json_t *object, const char *prefix, const Field *fields, GError **error)
{
	g_autoptr(GPtrArray) known = g_ptr_array_new();
	const char *name;
	json_t *value;

	for (const Field *field = fields; field->name; field++)
		g_ptr_array_add(known, (char *)field->name);
	g_ptr_array_add(known, NULL);

	const char *const *names = (const char *const *)known->pdata;

	json_object_foreach (object, name, value) {
		if (g_strv_contains(names, name))
			continue;

		g_autofree char *advice = spelling_advice(name, names);
		return error_refuse(error, "unknown field '%s%s'; %s", prefix, name, advice);
	}
	return TRUE;
}

static gboolean check_object(json_t *object, const char *prefix, const Field *fields,
			     GError **error)
{
	/* A newer schema explains unknown fields, and a mistyped name explains a missing one. */
	gboolean newer = json_integer_value(json_object_get(object, "schema")) > 1;

	if (!(newer && fields->type == FIELD_SCHEMA) && !check_names(object, prefix, fields, error))
		return FALSE;
	for (const Field *field = fields; field->name; field++) {
		g_autofree char *path = g_strconcat(prefix, field->name, NULL);
		json_t *value = json_object_get(object, field->name);
		gboolean given = value && !json_is_null(value);

		if (!given && field->required)
			return error_refuse(error, "the field '%s' is missing%s", path,
					    field->type == FIELD_SCHEMA ? "; add \"schema\": 1"
									: "");
		if (given && !check_value(value, path, field, error))
			return FALSE;
	}
	return TRUE;
}

json_t *fields_parse(const char *text, const char *where, const Field *fields, GError **error)
{
	json_error_t problem;
	g_autoptr(json_t) root = json_loads(text, JSON_REJECT_DUPLICATES, &problem);

	if (!root) {
		error_refuse(error, "%s:%d: not valid JSON: %s", where, problem.line, problem.text);
		return NULL;
	}
	if (!json_is_object(root)) {
		error_refuse(error, "%s: expected an object, in { }", where);
		return NULL;
	}
	if (!check_object(root, "", fields, error)) {
		g_prefix_error(error, "%s: ", where);
		return NULL;
	}
	return g_steal_pointer(&root);
}

gboolean fields_check_requirement(const char *text, GError **error)
{
	g_autoptr(Requirement) requirement = requirement_parse(text, error);

	return requirement != NULL;
}
