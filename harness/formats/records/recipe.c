#include "formats/records/recipe.h"

#include "base/error.h"
#include "base/file.h"
#include "formats/archives/bundle_contents.h"

typedef struct {
	const char *root;
	gboolean confined;
} Place;

static void put_path(json_t *object, const char *key, const char *path, const char *root)
{
	const char *relative = path ? path_below(path, root) : NULL;

	json_set_if_known(object, key, relative ? relative : path);
}

static json_t *boundary_to_json(const Boundary *boundary, const char *root)
{
	json_t *json = json_object();

	json_set_if_known(json, "change", boundary->change);
	put_path(json, "passes", boundary->passes, root);
	put_path(json, "fails", boundary->fails, root);
	json_set_if_known(json, "signature", boundary->signature);
	json_set_if_known(json, "test", boundary->test);
	return json;
}

json_t *recipe_from_case(const Case *subject, const char *root)
{
	json_t *json = json_object();
	json_t *boundaries = json_array();

	json_set_if_known(json, "name", subject->name);
	json_set_if_known(json, "title", subject->title);
	json_set_if_known(json, "source", subject->source);
	json_set_if_known(json, "workaround", subject->workaround);
	put_path(json, "folder", subject->folder, root);
	put_path(json, "directory", subject->directory, root);
	put_path(json, "script", subject->scripts[SCRIPT_FAILING], root);
	put_path(json, "twin", subject->scripts[SCRIPT_TWIN], root);
	json_set_texts_if_known(json, "command", subject->command);
	put_path(json, strchr(subject->target, '/') ? "target_folder" : "target", subject->target,
		 root);
	json_set_if_known(json, "pattern", subject->pattern);
	if (subject->devices > 0)
		json_object_set_new(json, "devices", json_integer(subject->devices));
	if (subject->timeout > 0)
		json_object_set_new(json, "timeout", json_real(subject->timeout));
	for (guint i = 0; i < subject->boundaries->len; i++)
		json_array_append_new(boundaries,
				      boundary_to_json(subject->boundaries->pdata[i], root));
	json_object_set_new(json, "boundaries", boundaries);
	return json;
}

/* Leaves `path` as it is if the object has none. */
static gboolean read_path(const json_t *object, const char *key, const Place *place, char **path,
			  GError **error)
{
	const char *text = json_get_text(object, key);

	if (!text)
		return TRUE;
	if (place->confined && !bundle_path_is_safe(text))
		return error_refuse(error, "'%s' is not a plain path inside the bundle", key);
	g_free(*path);
	*path = g_canonicalize_filename(text, place->root);
	return TRUE;
}

static gboolean read_boundary(Case *subject, const json_t *json, const Place *place, GError **error)
{
	Boundary *boundary = g_new0(Boundary, 1);

	g_ptr_array_add(subject->boundaries, boundary);
	boundary->change = g_strdup(json_get_text(json, "change"));
	boundary->signature = g_strdup(json_get_text(json, "signature"));
	boundary->test = g_strdup(json_get_text(json, "test"));
	if (!read_path(json, "passes", place, &boundary->passes, error) ||
	    !read_path(json, "fails", place, &boundary->fails, error))
		return FALSE;
	return (boundary->passes && boundary->fails) ||
	       error_refuse(error, "a boundary must have 'passes' and 'fails'");
}

static gboolean read_paths(Case *subject, const json_t *recipe, const Place *place, GError **error)
{
	const json_t *boundaries = json_object_get(recipe, "boundaries");

	for (size_t i = 0; i < json_array_size(boundaries); i++) {
		if (!read_boundary(subject, json_array_get(boundaries, i), place, error))
			return FALSE;
	}
	return read_path(recipe, "folder", place, &subject->folder, error) &&
	       read_path(recipe, "directory", place, &subject->directory, error) &&
	       read_path(recipe, "script", place, &subject->scripts[SCRIPT_FAILING], error) &&
	       read_path(recipe, "twin", place, &subject->scripts[SCRIPT_TWIN], error) &&
	       read_path(recipe, "target_folder", place, &subject->target, error);
}

static gboolean read_case(Case *subject, const json_t *recipe, const Place *place, GError **error)
{
	const json_t *command = json_object_get(recipe, "command");
	const char *target = json_get_text(recipe, "target");

	subject->title = g_strdup(json_get_text(recipe, "title"));
	subject->source = g_strdup(json_get_text(recipe, "source"));
	subject->workaround = g_strdup(json_get_text(recipe, "workaround"));
	subject->pattern = g_strdup(json_get_text(recipe, "pattern"));
	subject->devices = (int)json_integer_value(json_object_get(recipe, "devices"));
	subject->timeout = MAX(json_number_value(json_object_get(recipe, "timeout")), 0);
	if (json_is_string(json_array_get(command, 0)))
		subject->command = json_to_strv(command);
	if (target && strchr(target, '/'))
		return error_refuse(error, "'target' must be the name of a built-in target");
	if (target) {
		g_free(subject->target);
		subject->target = g_strdup(target);
	}
	if (!read_paths(subject, recipe, place, error))
		return FALSE;
	if (!subject->command == !subject->scripts[SCRIPT_FAILING])
		return error_refuse(error, "the case must have either a 'script' or a 'command'");
	return !subject->pattern || pattern_check(subject->pattern, error);
}

Case *recipe_to_case(const json_t *recipe, const char *root, gboolean confined, GError **error)
{
	const char *name = json_get_text(recipe, "name");
	g_autoptr(Case) subject = name ? case_new(name) : NULL;

	if (!subject)
		error_refuse(error, "the case must have a 'name'");
	else if (read_case(subject, recipe, &(Place){ root, confined }, error))
		return g_steal_pointer(&subject);
	return NULL;
}
