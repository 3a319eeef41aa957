#include "formats/environments/export.h"

#include "base/json.h"
#include "model/version.h"

enum {
	NAMED_IN_A_NOTE = 8
};

static const char *const format_names[] = {
	[EXPORT_REQUIREMENTS] = "requirements",
	[EXPORT_PYLOCK] = "pylock",
	[EXPORT_CONDA] = "conda",
};

static const char *const layer_words[KIND_COUNT] = {
	[KIND_CONDA] = "conda packages",        [KIND_VARIABLE] = "variables",
	[KIND_ACCELERATOR] = "the accelerator", [KIND_HOST] = "the host",
	[KIND_DEB] = "system packages",         [KIND_BUILD] = "build tools",
};

const char *export_format_name(ExportFormat format)
{
	return format_names[format];
}

gboolean export_format_from_name(const char *name, ExportFormat *format)
{
	for (*format = 0; *format < G_N_ELEMENTS(format_names); ++*format) {
		if (g_str_equal(name, format_names[*format]))
			return TRUE;
	}
	return FALSE;
}

static gboolean holds(ExportFormat format, PackageKind kind)
{
	return kind == KIND_PYTHON || kind == KIND_PYPI ||
	       (format == EXPORT_CONDA && (kind == KIND_CONDA || kind == KIND_VARIABLE));
}

static void drop_layer(Manifest *narrowed, const Manifest *manifest, PackageKind kind)
{
	g_autoptr(GString) names = g_string_new(NULL);
	guint count = 0;

	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		if (package->kind != kind)
			continue;
		if (++count <= NAMED_IN_A_NOTE || kind == KIND_VARIABLE)
			g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", package->name);
		manifest_remove(narrowed, kind, package->name);
	}
	if (count > NAMED_IN_A_NOTE && kind != KIND_VARIABLE)
		g_string_append_printf(names, " and %u more", count - NAMED_IN_A_NOTE);
	if (count > 0)
		manifest_note(narrowed, "this format cannot hold %s (%s)", layer_words[kind],
			      names->str);
}

/* NULL if an installer on another machine can find it. */
static const char *why_unexportable(const Package *package)
{
	if (package->origin == ORIGIN_LOCAL || package->origin == ORIGIN_EDITABLE)
		return "came from a file or folder of its own machine";
	if (package->origin == ORIGIN_SYSTEM)
		return "was installed by the operating system";
	if (!package->source && !version_is_valid(package->version))
		return "has a version that installers cannot read";
	return NULL;
}

Manifest *export_narrow(const Manifest *manifest, ExportFormat format)
{
	Manifest *narrowed = manifest_copy(manifest);
	const char *python = manifest_python(manifest);

	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];
		const char *why = package->kind == KIND_PYPI ? why_unexportable(package) : NULL;

		if (!why)
			continue;
		manifest_note(narrowed, "%s %s, and is left out", package->name, why);
		manifest_remove(narrowed, KIND_PYPI, package->name);
	}
	for (PackageKind kind = 0; kind < KIND_COUNT; kind++) {
		if (!holds(format, kind))
			drop_layer(narrowed, manifest, kind);
	}
	if (python && !manifest_python(narrowed))
		manifest_put(narrowed, package_new(KIND_PYTHON, "python", python));
	return narrowed;
}

/* pip ends a line at more characters than "\n", so a comment has only plain ones. */
static GString *start(const Manifest *manifest, const char *command)
{
	GString *out = g_string_new(NULL);

	g_string_append_printf(out, "# Install it with: %s\n", command);
	for (guint i = 0; i < manifest->notes->len; i++) {
		g_string_append(out, "# Note: ");
		for (const char *c = manifest->notes->pdata[i]; *c; c++)
			g_string_append_c(out, g_ascii_isprint(*c) ? *c : '?');
		g_string_append(out, ".\n");
	}
	return out;
}

static char *requirement_line(const Package *package)
{
	g_autofree char *pin = package_pin(package);

	if (package->origin != ORIGIN_URL || !package->hash ||
	    !g_str_has_prefix(package->hash, "sha256:"))
		return g_steal_pointer(&pin);
	return g_strdup_printf("%s%csha256=%s", pin, strchr(pin, '#') ? '&' : '#',
			       strchr(package->hash, ':') + 1);
}

/* Neither format has a place for a constraint. */
static GStrv list_unpinned(const Manifest *manifest, PackageKind kind)
{
	g_autoptr(GStrvBuilder) lines = g_strv_builder_new();

	for (guint i = 0; i < manifest->unpinned->len; i++) {
		const Requirement *requirement = manifest->unpinned->pdata[i];
		g_autofree char *line = requirement_to_text(requirement);

		if (requirement_kind(requirement) == kind && !requirement->only_if_present)
			g_strv_builder_add(lines, line);
	}
	return g_strv_builder_end(lines);
}

char *export_requirements(const Manifest *manifest)
{
	GString *out = start(manifest, manifest->partial ? "pip install -r FILE"
							 : "pip install --no-deps -r FILE");

	if (manifest_python(manifest))
		g_string_append_printf(out, "# python: %s\n", manifest_python(manifest));
	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];
		g_autofree char *line = requirement_line(package);

		if (package->kind == KIND_PYPI)
			g_string_append_printf(out, "%s\n", line);
	}

	g_auto(GStrv) unpinned = list_unpinned(manifest, KIND_PYPI);
	for (char **line = unpinned; *line; line++)
		g_string_append_printf(out, "%s\n", *line);
	return g_string_free(out, FALSE);
}

char *export_pylock(const Manifest *manifest, const char *lock)
{
	return g_string_free(g_string_append(start(manifest, "uv pip sync FILE"), lock), FALSE);
}

/* Every string of JSON is one of YAML too. */
static void append_scalar(GString *out, const char *prefix, const char *text, gboolean always_quote)
{
	gboolean plain =
		!always_quote &&
		g_regex_match_simple("^\\w[\\w.+!=/-]*(::[\\w.+!=-]+)?\\z", text, G_REGEX_RAW, 0);
	g_autoptr(json_t) json = json_text(text);
	g_autofree char *quoted = json_to_text(json, JSON_ENCODE_ANY);

	g_string_append_printf(out, "%s%s\n", prefix, plain ? text : quoted);
}

static void append_channels(GString *out, const Manifest *manifest)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	gboolean needs_forge = !manifest_is_conda(manifest);

	g_string_append(out, "channels:\n");
	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		if (package->kind != KIND_CONDA)
			continue;
		needs_forge |= !package->source;
		if (package->source && g_hash_table_add(seen, package->source))
			append_scalar(out, "  - ", package->source, FALSE);
	}
	if (needs_forge)
		g_string_append(out, "  - " CONDA_FORGE "\n");
}

static void append_layer(GString *out, const Manifest *manifest, PackageKind kind,
			 const char *heading)
{
	g_auto(GStrv) unpinned = list_unpinned(manifest, kind);
	const char *bullet = kind == KIND_PYPI ? "      - " : "  - ";

	if (manifest_count(manifest, kind) > 0 || *unpinned)
		g_string_append(out, heading);
	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];
		g_autofree char *line = requirement_line(package);
		g_autofree char *key = g_strdup_printf("  %s: ", package->name);

		if (package->kind == kind && kind == KIND_VARIABLE)
			append_scalar(out, key, package->version, TRUE);
		else if (package->kind == kind)
			append_scalar(out, bullet, line, FALSE);
	}
	for (char **line = unpinned; *line; line++)
		append_scalar(out, bullet, *line, FALSE);
}

char *export_conda(const Manifest *manifest)
{
	g_auto(GStrv) unpinned = list_unpinned(manifest, KIND_PYPI);
	gboolean uses_pip = manifest_count(manifest, KIND_PYPI) > 0 || *unpinned;
	const char *python = manifest_python(manifest);
	/* The file has no way to keep pip from resolving, and pins may break each other's needs. */
	GString *out = start(manifest, uses_pip && !manifest->partial
					       ? "PIP_NO_DEPS=1 micromamba create -n NAME -f FILE"
					       : "micromamba create -n NAME -f FILE");

	append_channels(out, manifest);
	g_string_append(out, "dependencies:\n");
	if (!manifest_find(manifest, KIND_CONDA, "python") && (python || uses_pip))
		g_string_append_printf(out, "  - python%s%s\n", python ? "=" : "",
				       python ? python : "");
	append_layer(out, manifest, KIND_CONDA, "");
	if (uses_pip && !manifest_find(manifest, KIND_CONDA, "pip"))
		g_string_append(out, "  - pip\n");
	append_layer(out, manifest, KIND_PYPI, "  - pip:\n");
	append_layer(out, manifest, KIND_VARIABLE, "variables:\n");
	return g_string_free(out, FALSE);
}
