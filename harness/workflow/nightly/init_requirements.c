#include "workflow/nightly/init_requirements.h"

#include "base/file.h"
#include "base/redact.h"
#include "formats/environments/freeze_lines.h"
#include "formats/records/track_file.h"
#include "formats/toml.h"
#include "model/requirement.h"

/* A requirement a line, or NULL. */
static char *read_pyproject(const Context *context, const char *path, const char *text)
{
	g_autoptr(GError) error = NULL;
	guint line = 0;
	g_autoptr(json_t) root = toml_parse(text, &line, &error);
	g_auto(GStrv) dependencies =
		json_to_strv(json_object_get(json_object_get(root, "project"), "dependencies"));

	if (root)
		return g_strjoinv("\n", dependencies);
	context_report(context, PROGRESS_WARNING, "cannot read %s:%u: %s", path, line,
		       error->message);
	return NULL;
}

/* Only the clauses that let newer releases in. */
static void append_floating(GString *text, const char *specifier)
{
	g_auto(GStrv) clauses = g_strsplit(specifier, ",", -1);
	const char *separator = "";

	for (size_t i = 0; clauses[i]; i++) {
		const char *clause = g_strstrip(clauses[i]);

		if (clause[0] == '>' || clause[0] == '!') {
			g_string_append_printf(text, "%s%s", separator, clause);
			separator = ",";
		}
	}
}

/* NULL unless the entry names a package on an index. */
static char *set_free(const char *entry)
{
	const char *options = strstr(entry, " --");
	g_autofree char *bare =
		g_strndup(entry, options ? (gsize)(options - entry) : strlen(entry));
	g_autoptr(Requirement) requirement = requirement_parse(g_strstrip(bare), NULL);

	if (!requirement || requirement->url)
		return NULL;

	g_autofree char *extras = g_strjoinv(",", requirement->extras);
	GString *text = g_string_new(requirement->name);

	if (*extras)
		g_string_append_printf(text, "[%s]", extras);
	append_floating(text, requirement->specifier);
	if (requirement->marker)
		g_string_append_printf(text, "; %s", requirement->marker);
	return g_string_free(text, FALSE);
}

GStrv init_parse_entries(const Context *context, const char *path, const char *text)
{
	g_autoptr(GStrvBuilder) requirements = g_strv_builder_new();
	g_autoptr(GPtrArray) lines = freeze_lines(text);

	for (guint i = 0; i < lines->len; i++) {
		const Line *line = lines->pdata[i];

		if (line->type != LINE_ENTRY)
			continue;

		g_autofree char *requirement = set_free(line->text);
		g_autofree char *shown = redact_urls(line->text);
		const char *field = track_field_for_option(line->text);

		if (requirement)
			g_strv_builder_add(requirements, requirement);
		else if (field)
			context_report(
				context, PROGRESS_WARNING,
				"%s: '%s' is left out; to use it, set the field '%s' in the track",
				path, shown, field);
		else
			context_report(context, PROGRESS_WARNING,
				       "%s: '%s' names no package on an index, so it is left out",
				       path, shown);
	}
	return g_strv_builder_end(requirements);
}

GStrv init_parse_requirements(const Context *context, const char *path, const char *text)
{
	if (!g_str_has_suffix(path, ".toml"))
		return init_parse_entries(context, path, text);

	g_autofree char *dependencies = read_pyproject(context, path, text);
	return dependencies ? init_parse_entries(context, path, dependencies) : NULL;
}

static GStrv read_requirements(const Context *context, const char *path)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *text = file_read_text(path, &error);

	if (!text) {
		context_report(context, PROGRESS_WARNING, "%s", error->message);
		return NULL;
	}
	return init_parse_requirements(context, path, text);
}

GStrv init_find_requirements(const Context *context, const char **source)
{
	/* A requirements.txt beside either of the others is usually their lock. */
	static const char *const paths[] = { "requirements.in", "pyproject.toml",
					     "requirements.txt" };

	for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
		if (!g_file_test(paths[i], G_FILE_TEST_EXISTS))
			continue;

		g_auto(GStrv) requirements = read_requirements(context, paths[i]);
		if (requirements && requirements[0]) {
			*source = paths[i];
			return g_steal_pointer(&requirements);
		}
	}
	return NULL;
}
