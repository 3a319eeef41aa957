#include "formats/records/manifest_json.h"

#include "base/json.h"
#include "formats/records/manifest_layers.h"

static void append_text(GString *out, const char *text)
{
	g_autoptr(json_t) value = json_text(text);
	g_autofree char *escaped = json_to_text(value, 0);

	g_string_append(out, escaped);
}

/* To an object that is open at the end of `out`. Nothing if the text is NULL. */
static void append_field(GString *out, const char *key, const char *text)
{
	if (!text)
		return;
	if (out->str[out->len - 1] != '{')
		g_string_append(out, ", ");
	append_text(out, key);
	g_string_append(out, ": ");
	append_text(out, text);
}

static void append_package(GString *out, const Package *package)
{
	g_string_append_c(out, '{');
	append_field(out, "kind", kind_name(package->kind));
	append_field(out, "name", package->name);
	append_field(out, "version", package->version);
	if (package->origin != ORIGIN_INDEX)
		append_field(out, "origin", origin_name(package->origin));
	append_field(out, "source", package->source);
	append_field(out, "build", package->build);
	append_field(out, "hash", package->hash);
	g_string_append(out, package->filled_in ? ", \"filled_in\": true}" : "}");
}

static void append_layer(GString *out, const Manifest *manifest, const struct layer *layer)
{
	guint count = 0;

	g_string_append_printf(out, ",\n  \"%s\": %c", layer->key, layer->is_list ? '[' : '{');
	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		if (layer_kind(package->kind) != layer->kind)
			continue;
		g_string_append(out, count++ > 0 ? ",\n    " : "\n    ");
		if (layer->is_list) {
			append_package(out, package);
		} else {
			append_text(out, package->name);
			g_string_append(out, ": ");
			append_text(out, package->version);
		}
	}
	g_string_append_printf(out, "%s%c", count > 0 ? "\n  " : "", layer->is_list ? ']' : '}');
}

static void append_unpinned(GString *out, const GPtrArray *unpinned)
{
	g_string_append(out, ",\n  \"unpinned\": [");
	for (guint i = 0; i < unpinned->len; i++) {
		const Requirement *requirement = unpinned->pdata[i];
		g_autofree char *text = requirement_to_text(requirement);

		g_string_append(out, i > 0 ? ",\n    {" : "\n    {");
		append_field(out, "kind", kind_name(requirement_kind(requirement)));
		append_field(out, "requirement", text);
		g_string_append(out,
				requirement->only_if_present ? ", \"constraint\": true}" : "}");
	}
	g_string_append(out, "\n  ]");
}

/* Such as `dpkg -l`, which says nothing of Python's packages. */
static gboolean is_only_system(const Manifest *manifest)
{
	const gboolean *recorded = manifest->recorded;

	return !recorded[KIND_PYPI] && !recorded[KIND_CONDA] &&
	       (recorded[KIND_DEB] || recorded[KIND_HOST]);
}

char *manifest_to_text(const Manifest *manifest)
{
	GString *out = g_string_new("{\n  \"schema\": " G_STRINGIFY(SCHEMA));
	const Package *python = manifest_find(manifest, KIND_PYTHON, "python");

	if (manifest->description) {
		g_string_append(out, ",\n  \"description\": ");
		append_text(out, manifest->description);
	}
	if (manifest->partial)
		g_string_append(out, ",\n  \"partial\": true");
	if (manifest->paste)
		g_string_append_printf(out, ",\n  \"paste\": \"%s\"", paste_names[manifest->paste]);
	if (python) {
		g_string_append(out, ",\n  \"python\": {");
		append_field(out, "implementation", python->build);
		append_field(out, "version", python->version);
		g_string_append_c(out, '}');
	}
	if (!is_only_system(manifest))
		append_layer(out, manifest, &packages_layer);
	if (manifest->unpinned->len > 0)
		append_unpinned(out, manifest->unpinned);
	for (size_t i = 0; i < G_N_ELEMENTS(layers); i++) {
		if (manifest->recorded[layers[i].kind])
			append_layer(out, manifest, &layers[i]);
	}
	g_string_append(out, "\n}\n");
	return g_string_free(out, FALSE);
}
