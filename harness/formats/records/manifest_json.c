#include "formats/records/manifest_json.h"

#include "base/error.h"
#include "base/json.h"
#include "base/redact.h"
#include "base/text_order.h"
#include "formats/environments/conda_range.h"
#include "formats/environments/conda_record.h"
#include "formats/environments/package_set.h"
#include "formats/environments/pin.h"
#include "formats/json_line.h"
#include "formats/records/manifest_layers.h"
#include "model/version.h"

#define MOST_NOTES 20

static const char *const manifest_fields[] = {
	"schema", "description", "partial", "python",   "packages",    "variables", "system",
	"host",   "accelerator", "paste",   "unpinned", "build_tools", NULL,
};
static const char *const python_fields[] = { "implementation", "version", NULL };
static const char *const package_fields[] = {
	"kind", "name", "version", "origin", "source", "build", "hash", "filled_in", NULL,
};

typedef struct {
	Manifest *manifest;
	GTree *found;        /* its packages, until all are read */
	const json_t *entry; /* the package that is being read, or NULL */
} Reader;

static gboolean wrong(GError **error, const char *field, const char *expected)
{
	return error_refuse(error, "%s must be %s", field, expected);
}

/* NULL for a field that is absent or null. */
static json_t *get_field(const json_t *object, const char *key)
{
	json_t *value = json_object_get(object, key);

	return json_is_null(value) ? NULL : value;
}

/* An absent field is no error. `is_valid` may be NULL. */
static gboolean check_text(const json_t *object, const char *key,
			   gboolean (*is_valid)(const char *), const char *expected, GError **error)
{
	const json_t *value = get_field(object, key);

	if (!value || (json_is_string(value) && (!is_valid || is_valid(json_string_value(value)))))
		return TRUE;
	return wrong(error, key, expected);
}

static gboolean read_flag(const json_t *object, const char *key, gboolean *flag, GError **error)
{
	const json_t *value = get_field(object, key);

	*flag = json_is_true(value);
	return !value || json_is_boolean(value) || wrong(error, key, "true or false");
}

/* A later release may add fields without a new schema, so these are no error. */
static void note_unknown_fields(Manifest *manifest, json_t *object, const char *const *known)
{
	const char *key;
	json_t *value;

	json_object_foreach (object, key, value) {
		if (g_strv_contains(known, key) || manifest->notes->len >= MOST_NOTES)
			continue;

		g_autofree char *note = g_strdup_printf("ignored the unknown field \"%s\"", key);
		texts_add_once(manifest->notes, note);
	}
}

static gboolean is_variable_name(const char *name)
{
	return *name && !name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")];
}

static gboolean read_kind(const json_t *json, PackageKind layer, PackageKind *kind, GError **error)
{
	*kind = layer;
	if (!get_field(json, "kind") ||
	    (kind_from_name(json_get_text(json, "kind"), kind) && layer_kind(*kind) == layer))
		return TRUE;
	return wrong(error, "kind", layer == KIND_PYPI ? "\"pypi\" or \"conda\"" : "\"deb\"");
}

static gboolean read_origin(const json_t *json, Package *package, GError **error)
{
	g_autofree char *source = redact_urls(json_get_text(json, "source"));

	if (package->kind == KIND_CONDA && get_field(json, "source")) {
		if (!conda_word_is_valid(source))
			return wrong(error, "source", "the name or the URL of a channel");
		package->source = conda_channel_source(source);
		return TRUE;
	}
	if (get_field(json, "source") && (!source || !pin_source_is_valid(source)))
		return wrong(error, "source", "a URL, with no spaces or variables in it");
	if (source)
		pin_set_source(package, source);
	if (get_field(json, "origin") &&
	    !origin_from_name(json_get_text(json, "origin"), &package->origin))
		return wrong(error, "origin", "one of index, url, vcs, local, editable and system");
	if (source && package->origin == ORIGIN_INDEX)
		return wrong(error, "source", "left out for a package from an index");
	if (!source && (package->origin == ORIGIN_URL || package->origin == ORIGIN_VCS))
		return wrong(error, "source", "given for a package from a URL");
	return TRUE;
}

static gboolean read_package(Reader *reader, json_t *json, PackageKind layer, GError **error)
{
	const char *name = json_get_text(json, "name");
	PackageKind kind;

	if (!read_kind(json, layer, &kind, error))
		return FALSE;
	if (!name || !(kind == KIND_PYPI ? name_is_valid(name) : pin_word_is_valid(name)))
		return wrong(error, "name", "a package's name, such as \"numpy\"");
	if (!check_text(json, "build", pin_word_is_valid, "one word, such as \"py3-none-any\"",
			error) ||
	    !check_text(json, "hash", pin_hash_is_valid, "written as \"sha256:DIGEST\"", error))
		return FALSE;

	g_autofree char *normal = kind == KIND_PYPI ? name_normalise(name) : g_strdup(name);
	g_autoptr(Package) package = package_new(kind, normal, json_get_text(json, "version"));

	package->build = g_strdup(json_get_text(json, "build"));
	package->hash = g_strdup(json_get_text(json, "hash"));
	if (!read_origin(json, package, error) ||
	    !read_flag(json, "filled_in", &package->filled_in, error))
		return FALSE;
	if (!pin_has_valid_version(package))
		return wrong(error, "version", "one version in quotes, such as \"1.2.3\"");
	if (package_set_find(reader->found, kind, normal))
		return error_refuse(error, "name lists %s a second time; keep one of the two",
				    normal);
	note_unknown_fields(reader->manifest, json, package_fields);
	package_set_add(reader->found, g_steal_pointer(&package));
	return TRUE;
}

static gboolean read_list(Reader *reader, json_t *list, const struct layer *layer, GError **error)
{
	size_t i;
	json_t *json;

	if (!json_is_array(list))
		return wrong(error, layer->key, "a list of packages");
	json_array_foreach (list, i, json) {
		g_autofree char *field = g_strdup_printf("%s[%zu]", layer->key, i);

		reader->entry = json;
		if (!json_is_object(json))
			return wrong(error, field, "an object with a name and a version");
		if (!read_package(reader, json, layer->kind, error)) {
			g_prefix_error(error, "%s.", field);
			return FALSE;
		}
	}
	reader->entry = NULL;
	return TRUE;
}

static gboolean is_build_tool(const char *name, const char *version)
{
	g_autofree char *normal = name_normalise(name);

	return name_is_valid(name) && g_str_equal(name, normal) && version_is_valid(version) &&
	       pin_word_is_valid(version);
}

static gboolean read_facts(GTree *found, json_t *facts, const struct layer *layer, GError **error)
{
	const char *name;
	json_t *value;

	if (!json_is_object(facts))
		return wrong(error, layer->key, "an object of names and values");
	json_object_foreach (facts, name, value) {
		g_autofree char *field = g_strdup_printf("%s.%s", layer->key, name);

		if (!(layer->kind == KIND_VARIABLE ? is_variable_name(name)
						   : pin_word_is_valid(name)))
			return wrong(error, field, "named with letters, digits and underscores");
		if (!json_is_string(value))
			return wrong(error, field, "text in quotes");
		if (layer->kind == KIND_BUILD && !is_build_tool(name, json_string_value(value)))
			return wrong(error, field, "one version, under a name in lower case");
		package_set_add(found, package_new(layer->kind, name, json_string_value(value)));
	}
	return TRUE;
}

static gboolean read_layer(Reader *reader, const json_t *root, const struct layer *layer,
			   GError **error)
{
	json_t *json = get_field(root, layer->key);

	reader->manifest->recorded[layer->kind] = TRUE;
	return layer->is_list ? read_list(reader, json, layer, error)
			      : read_facts(reader->found, json, layer, error);
}

static gboolean read_paste(const json_t *root, Paste *paste, GError **error)
{
	if (!get_field(root, "paste"))
		return TRUE;
	for (*paste = PASTE_LOG; *paste < PASTE_COUNT; ++*paste) {
		if (g_strcmp0(json_get_text(root, "paste"), paste_names[*paste]) == 0)
			return TRUE;
	}
	return wrong(error, "paste", "\"log\" or \"report\"");
}

static Requirement *parse_unpinned(PackageKind kind, const char *text)
{
	if (kind == KIND_CONDA)
		return conda_range_parse(text, NULL);

	g_autoptr(Requirement) requirement = requirement_parse(text, NULL);

	if (!requirement || requirement->url || requirement->marker)
		return NULL;
	return g_steal_pointer(&requirement);
}

static gboolean read_unpinned(Reader *reader, const json_t *list, GError **error)
{
	size_t i;
	json_t *json;

	if (list && !json_is_array(list))
		return wrong(error, "unpinned", "a list of requirements");
	json_array_foreach (list, i, json) {
		const char *text = json_get_text(json, "requirement");
		PackageKind kind;

		reader->entry = json;
		if (!read_kind(json, KIND_PYPI, &kind, error))
			return FALSE;

		Requirement *requirement = text ? parse_unpinned(kind, text) : NULL;
		if (!requirement)
			return wrong(error, "requirement",
				     "a name and a range, such as \"numpy<2\"");
		g_ptr_array_add(reader->manifest->unpinned, requirement);
		if (!read_flag(json, "constraint", &requirement->only_if_present, error))
			return FALSE;
	}
	reader->entry = NULL;
	return TRUE;
}

static gboolean read_python(Reader *reader, json_t *json, GError **error)
{
	const char *version = json_get_text(json, "version");

	if (!json_is_object(json))
		return wrong(error, "python", "an object such as {\"version\": \"3.11\"}");
	if (!version || !pin_python_is_valid(version))
		return wrong(error, "python.version", "text such as \"3.11\" or \"3.11.7\"");
	if (!check_text(json, "implementation", pin_word_is_valid, "a name such as \"cpython\"",
			error)) {
		g_prefix_error(error, "python.");
		return FALSE;
	}

	Package *python = package_new(KIND_PYTHON, "python", version);
	python->build = g_strdup(json_get_text(json, "implementation"));
	package_set_add(reader->found, python);
	note_unknown_fields(reader->manifest, json, python_fields);
	return TRUE;
}

static gboolean check_schema(const json_t *root, GError **error)
{
	const json_t *schema = get_field(root, "schema");

	if (!schema)
		return error_refuse(error, "this JSON has no \"schema\", so it is not a manifest; "
					   "make one with 'lastgood snapshot'");
	if (json_integer_value(schema) > SCHEMA)
		return error_refuse(error,
				    "schema %" JSON_INTEGER_FORMAT
				    " is newer than this program reads (%d); upgrade lastgood",
				    json_integer_value(schema), SCHEMA);
	return json_integer_value(schema) == SCHEMA ||
	       wrong(error, "schema", "the number " G_STRINGIFY(SCHEMA));
}

static gboolean read_manifest(Reader *reader, json_t *root, GError **error)
{
	json_t *python = get_field(root, "python");
	gboolean needs_packages = get_field(root, "packages") ||
				  !(get_field(root, "system") || get_field(root, "host"));

	if (!check_schema(root, error) ||
	    !check_text(root, "description", NULL, "text in quotes", error) ||
	    !read_flag(root, "partial", &reader->manifest->partial, error) ||
	    !read_paste(root, &reader->manifest->paste, error) ||
	    !read_unpinned(reader, get_field(root, "unpinned"), error) ||
	    (python && !read_python(reader, python, error)) ||
	    (needs_packages && !read_layer(reader, root, &packages_layer, error)))
		return FALSE;
	for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
		if (get_field(root, layers[i].key) && !read_layer(reader, root, &layers[i], error))
			return FALSE;
	}
	reader->manifest->partial |= reader->manifest->paste || reader->manifest->unpinned->len > 0;
	reader->manifest->description = g_strdup(json_get_text(root, "description"));
	note_unknown_fields(reader->manifest, root, manifest_fields);
	return TRUE;
}

Manifest *manifest_from_text(const char *text, const char *where, GError **error)
{
	json_error_t syntax;
	g_autoptr(json_t) root = json_loads(text, JSON_REJECT_DUPLICATES, &syntax);

	if (!root) {
		error_refuse(error,
			     "%s:%d:%d: not valid JSON: %s; fix the file, or take a new snapshot",
			     where, syntax.line, syntax.column, syntax.text);
		return NULL;
	}

	g_autoptr(Manifest) manifest = manifest_new();
	g_autoptr(GTree) found = package_set_new();
	Reader reader = { manifest, found, NULL };

	if (!read_manifest(&reader, root, error)) {
		guint line = json_line_of(text, root, reader.entry);

		if (line > 0)
			g_prefix_error(error, "%s:%u: ", where, line);
		else
			g_prefix_error(error, "%s: ", where);
		return NULL;
	}
	package_set_put_all(found, manifest);
	return g_steal_pointer(&manifest);
}
