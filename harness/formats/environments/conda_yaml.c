#include "formats/environments/readers.h"

#include "formats/environments/conda_entry.h"
#include "formats/environments/conda_range.h"
#include "formats/environments/conda_record.h"
#include "formats/environments/rows.h"
#include "formats/environments/yaml_file.h"

typedef struct {
	Reading *reading;
	YamlFile *file;
	const char *channel; /* of a package that names none; or NULL */
	GString *pins;       /* pip's, each on the line that it has in the file */
	gboolean noted_prefixes;
} Export;

static const char *const labels[] = { "name", "prefix", "channels", NULL };

gboolean conda_yaml_recognise(const char *text)
{
	return rows_any(text, "^\"?dependencies\"? *:");
}

/* An export does not say which channel a package came from, so the broadest channel is assumed. */
static int channel_breadth(const char *channel)
{
	g_autofree char *source = conda_channel_source(channel);

	if (!source)
		return 2; /* conda-forge */
	return g_str_equal(source, "defaults") ? 1 : 0;
}

static gboolean read_channel(void *data, const yaml_node_t *item, GError **error)
{
	Export *export = data;
	const char *channel = yaml_text(item);

	if (!channel)
		return reading_refuse(export->reading, error, "expected the name of a channel");
	if (g_str_equal(channel, "nodefaults"))
		return TRUE;

	gboolean is_broader =
		!export->channel || channel_breadth(channel) > channel_breadth(export->channel);
	const char *unused = is_broader ? export->channel : channel;
	g_autofree char *shown = unused ? conda_channel_source(unused) : NULL;

	if (is_broader)
		export->channel = channel;
	if (shown)
		reading_note(export->reading,
			     "the file does not say which packages come from the channel %s, so "
			     "none is installed from it",
			     shown);
	return TRUE;
}

/* "numpy=1.26", which `--no-builds` writes for one release, and people for a series. */
static gboolean is_prefix(const char *spec)
{
	return strchr(spec, '=') && strchr(spec, '=') == strrchr(spec, '=') &&
	       !g_str_has_prefix(spec, "python=");
}

static gboolean is_python_series(const Requirement *range)
{
	return g_str_equal(range->name, "python") &&
	       g_regex_match_simple("^\\d\\.\\d+\\.?\\*\\z", range->specifier, G_REGEX_RAW, 0);
}

static gboolean read_range(const Export *export, const char *spec, GError **error)
{
	Reading *reading = export->reading;
	g_autoptr(Requirement) range = conda_range_parse(spec, export->channel);

	if (!range)
		return reading_refuse(
			reading, error,
			"'%s' is not a package; write NAME, NAME=VERSION or NAME>=VERSION", spec);
	if (is_python_series(range)) {
		g_autofree char *series =
			g_strdup_printf("%c.%" G_GUINT64_FORMAT, *range->specifier,
					g_ascii_strtoull(range->specifier + 2, NULL, 10));

		return reading_add_python(reading, series, error);
	}
	/* It is listed only to install the section below it, which uv does here. */
	if (g_str_equal(range->name, "pip"))
		reading_note(reading, "left out pip, which has no version here");
	else
		reading_add_unpinned(reading, g_steal_pointer(&range));
	return TRUE;
}

static gboolean read_spec(Export *export, const char *spec, GError **error)
{
	if (!conda_entry_is_exact(spec))
		return read_range(export, spec, error);
	if (!export->noted_prefixes && is_prefix(spec)) {
		reading_note(export->reading,
			     "pins such as %s are read as exact versions, although conda would "
			     "accept any version with that prefix",
			     spec);
		export->noted_prefixes = TRUE;
	}
	return conda_entry_add_spec(export->reading, spec, export->channel, error);
}

static gboolean read_dependency(void *data, const yaml_node_t *item, GError **error)
{
	Export *export = data;

	if (yaml_text(item))
		return read_spec(export, yaml_text(item), error);

	const yaml_node_pair_t *pair = item->data.mapping.pairs.start;
	if (item->type != YAML_MAPPING_NODE || item->data.mapping.pairs.top - pair != 1 ||
	    g_strcmp0(yaml_text(yaml_file_visit(export->file, pair->key)), "pip") != 0)
		return reading_refuse(export->reading, error,
				      "expected NAME=VERSION=BUILD, or pip:");
	return yaml_file_copy_requirements(export->file, yaml_file_visit(export->file, pair->value),
					   export->pins, error);
}

static gboolean read_sections(Export *export, GError **error)
{
	YamlFile *file = export->file;
	const yaml_node_t *root = file->root;

	if (!yaml_file_each(file, yaml_file_get(file, root, "channels"), read_channel, export,
			    error))
		return FALSE;
	for (const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
	     pair < root->data.mapping.pairs.top; pair++) {
		const char *key = yaml_text(yaml_file_visit(file, pair->key));

		if (g_strcmp0(key, "dependencies") == 0) {
			if (!yaml_file_each(file, yaml_file_visit(file, pair->value),
					    read_dependency, export, error))
				return FALSE;
		} else if (!key || !g_strv_contains(labels, key)) {
			reading_note(export->reading, "ignored the section '%s'", key ? key : "?");
		}
	}
	return freeze_read_section(export->reading, export->pins->str, error);
}

gboolean conda_yaml_read(Reading *reading, const char *text, GError **error)
{
	g_auto(YamlFile) file = { 0 };
	g_autoptr(GString) pins = g_string_new(NULL);
	Export export = { .reading = reading, .file = &file, .pins = pins };

	return yaml_file_load(&file, reading, text, error) && read_sections(&export, error);
}
