#include "formats/environments/readers.h"

#include "formats/environments/conda_entry.h"
#include "formats/environments/conda_record.h"
#include "formats/environments/rows.h"

#include <yaml.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_document_t, yaml_document_delete)

typedef struct {
	Reading *reading;
	yaml_document_t *document;
	const char *channel; /* of a package that names none; or NULL */
	GString *pins;       /* pip's, each on the line that it has in the file */
	guint pins_line;
	gboolean noted_prefixes;
} Export;

static const char *const labels[] = { "name", "prefix", "channels", NULL };

gboolean conda_yaml_recognise(const char *text)
{
	return rows_any(text, "^\"?dependencies\"? *:");
}

static void start_parser(yaml_parser_t *parser, const char *text)
{
	yaml_parser_initialize(parser);
	yaml_parser_set_input_string(parser, (const guchar *)text, strlen(text));
}

static gboolean refuse_syntax(Reading *reading, const yaml_parser_t *parser, GError **error)
{
	reading->line = (guint)parser->problem_mark.line + 1;
	return reading_refuse(reading, error,
			      "not valid YAML: %s; mend the file, or export it again",
			      parser->problem ? parser->problem : "no reason given");
}

static gboolean has_anchor(const yaml_event_t *event)
{
	switch (event->type) {
	case YAML_SCALAR_EVENT:
		return event->data.scalar.anchor != NULL;
	case YAML_SEQUENCE_START_EVENT:
		return event->data.sequence_start.anchor != NULL;
	case YAML_MAPPING_START_EVENT:
		return event->data.mapping_start.anchor != NULL;
	default:
		return FALSE;
	}
}

/* libyaml takes quadratic time over deep nesting and anchors, neither of which conda writes. */
static gboolean check_shape(Reading *reading, const char *text, GError **error)
{
	g_auto(yaml_parser_t) parser;
	int depth = 0;
	int documents = 0;

	start_parser(&parser, text);
	for (;;) {
		g_auto(yaml_event_t) event = { 0 };

		if (!yaml_parser_parse(&parser, &event))
			return refuse_syntax(reading, &parser, error);
		if (event.type == YAML_STREAM_END_EVENT)
			return TRUE;
		reading->line = (guint)event.start_mark.line + 1;
		documents += event.type == YAML_DOCUMENT_START_EVENT;
		depth += event.type == YAML_SEQUENCE_START_EVENT ||
			 event.type == YAML_MAPPING_START_EVENT;
		depth -= event.type == YAML_SEQUENCE_END_EVENT ||
			 event.type == YAML_MAPPING_END_EVENT;
		if (depth > READING_NESTING_LIMIT)
			return reading_refuse(reading, error, "this is nested over %d deep",
					      READING_NESTING_LIMIT);
		if (has_anchor(&event) || documents > 1)
			return reading_refuse(reading, error,
					      "anchors and second documents are not read; "
					      "write the file as `conda env export` does");
	}
}

/* Moves the reading to the node's line. */
static const yaml_node_t *visit(const Export *export, int index)
{
	const yaml_node_t *node = yaml_document_get_node(export->document, index);

	export->reading->line = (guint)node->start_mark.line + 1;
	return node;
}

/* NULL unless it is a scalar. */
static const char *text_of(const yaml_node_t *node)
{
	return node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : NULL;
}

typedef gboolean (*ItemFunc)(Export *export, const yaml_node_t *item, GError **error);

static gboolean read_list(Export *export, int index, ItemFunc read, GError **error)
{
	const yaml_node_t *list = visit(export, index);

	if (g_strcmp0(text_of(list), "") == 0)
		return TRUE;
	if (list->type != YAML_SEQUENCE_NODE)
		return reading_refuse(export->reading, error,
				      "expected a list, with - before each");
	for (const int *item = list->data.sequence.items.start;
	     item < list->data.sequence.items.top; item++) {
		if (!read(export, visit(export, *item), error))
			return FALSE;
	}
	return TRUE;
}

/* An export does not tell a package's channel, and most are from one that has everything. */
static int channel_breadth(const char *channel)
{
	g_autofree char *source = conda_channel_source(channel);

	if (!source)
		return 2; /* conda-forge */
	return g_str_equal(source, "defaults") ? 1 : 0;
}

static gboolean read_channel(Export *export, const yaml_node_t *item, GError **error)
{
	const char *channel = text_of(item);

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
		reading_note(export->reading, "no package is taken to be from the channel %s",
			     shown);
	return TRUE;
}

static gboolean read_pip_entry(Export *export, const yaml_node_t *item, GError **error)
{
	if (!text_of(item))
		return reading_refuse(export->reading, error,
				      "expected a pin, such as numpy==2.0.2");
	for (; export->pins_line + 1 < export->reading->line; export->pins_line++)
		g_string_append_c(export->pins, '\n');
	g_string_append_printf(export->pins, "%s\n", text_of(item));
	export->pins_line++;
	return TRUE;
}

/* "numpy=1.26", which `--no-builds` writes for one release, and people for a series. */
static gboolean is_prefix(const char *spec)
{
	return strchr(spec, '=') && strchr(spec, '=') == strrchr(spec, '=') &&
	       !g_str_has_prefix(spec, "python=");
}

static gboolean read_dependency(Export *export, const yaml_node_t *item, GError **error)
{
	const char *spec = text_of(item);

	if (g_strcmp0(spec, "pip") == 0) {
		reading_note(export->reading, "left out pip, which has no version here");
		return TRUE;
	}
	if (spec && !export->noted_prefixes && is_prefix(spec)) {
		reading_note(export->reading,
			     "%s and its like are taken as exact, where conda would take any "
			     "release that starts so",
			     spec);
		export->noted_prefixes = TRUE;
	}
	if (spec)
		return conda_entry_add_spec(export->reading, spec, export->channel, error);

	const yaml_node_pair_t *pair = item->data.mapping.pairs.start;
	if (item->type != YAML_MAPPING_NODE || item->data.mapping.pairs.top - pair != 1 ||
	    g_strcmp0(text_of(visit(export, pair->key)), "pip") != 0)
		return reading_refuse(export->reading, error,
				      "expected NAME=VERSION=BUILD, or pip:");
	return read_list(export, pair->value, read_pip_entry, error);
}

static gboolean read_sections(Export *export, const yaml_node_t *root, GError **error)
{
	const yaml_node_pair_t *first = root->data.mapping.pairs.start;
	const yaml_node_pair_t *end = root->data.mapping.pairs.top;

	for (const yaml_node_pair_t *pair = first; pair < end; pair++) {
		if (g_strcmp0(text_of(visit(export, pair->key)), "channels") == 0 &&
		    !read_list(export, pair->value, read_channel, error))
			return FALSE;
	}
	for (const yaml_node_pair_t *pair = first; pair < end; pair++) {
		const char *key = text_of(visit(export, pair->key));

		if (g_strcmp0(key, "dependencies") == 0) {
			if (!read_list(export, pair->value, read_dependency, error))
				return FALSE;
		} else if (!key || !g_strv_contains(labels, key)) {
			reading_note(export->reading, "ignored the section '%s'", key ? key : "?");
		}
	}
	return freeze_read(export->reading, export->pins->str, error);
}

gboolean conda_yaml_read(Reading *reading, const char *text, GError **error)
{
	g_auto(yaml_parser_t) parser;
	g_auto(yaml_document_t) document = { 0 };

	start_parser(&parser, text);
	if (!check_shape(reading, text, error))
		return FALSE;
	if (!yaml_parser_load(&parser, &document))
		return refuse_syntax(reading, &parser, error);

	const yaml_node_t *root = yaml_document_get_root_node(&document);
	reading->line = 0;
	if (!root || root->type != YAML_MAPPING_NODE)
		return reading_refuse(reading, error,
				      "expected a section 'dependencies:' at the top");

	g_autoptr(GString) pins = g_string_new(NULL);
	Export export = { .reading = reading, .document = &document, .pins = pins };

	return read_sections(&export, root, error);
}
