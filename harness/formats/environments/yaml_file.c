#include "formats/environments/yaml_file.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

static void start_parser(yaml_parser_t *parser, const char *text)
{
	yaml_parser_initialize(parser);
	yaml_parser_set_input_string(parser, (const guchar *)text, strlen(text));
}

static gboolean refuse_syntax(Reading *reading, const yaml_parser_t *parser, GError **error)
{
	reading->line = (guint)parser->problem_mark.line + 1;
	return reading_refuse(reading, error,
			      "not valid YAML: %s; fix the file, or export it again",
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

/* libyaml takes quadratic time over deep nesting and anchors, which none of these tools writes. */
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

gboolean yaml_file_load(YamlFile *file, Reading *reading, const char *text, GError **error)
{
	g_auto(yaml_parser_t) parser;

	file->reading = reading;
	start_parser(&parser, text);
	if (!check_shape(reading, text, error))
		return FALSE;
	if (!yaml_parser_load(&parser, &file->document))
		return refuse_syntax(reading, &parser, error);
	file->root = yaml_document_get_root_node(&file->document);
	reading->line = 0;
	if (!file->root || file->root->type != YAML_MAPPING_NODE)
		return reading_refuse(reading, error,
				      "expected a section 'dependencies:' at the top");
	return TRUE;
}

void yaml_file_clear(YamlFile *file)
{
	yaml_document_delete(&file->document);
}

const yaml_node_t *yaml_file_visit(YamlFile *file, int index)
{
	const yaml_node_t *node = yaml_document_get_node(&file->document, index);

	file->reading->line = (guint)node->start_mark.line + 1;
	return node;
}

const char *yaml_text(const yaml_node_t *scalar)
{
	return scalar && scalar->type == YAML_SCALAR_NODE ? (const char *)scalar->data.scalar.value
							  : NULL;
}

static size_t count_pairs(const yaml_node_t *node)
{
	if (!node || node->type != YAML_MAPPING_NODE)
		return 0;
	return (size_t)(node->data.mapping.pairs.top - node->data.mapping.pairs.start);
}

static const char *key_at(YamlFile *file, const yaml_node_t *mapping, size_t position)
{
	int index = mapping->data.mapping.pairs.start[position].key;

	return yaml_text(yaml_document_get_node(&file->document, index));
}

const yaml_node_t *yaml_file_get(YamlFile *file, const yaml_node_t *mapping, const char *key)
{
	for (size_t i = 0; i < count_pairs(mapping); i++) {
		if (g_strcmp0(key_at(file, mapping, i), key) == 0)
			return yaml_file_visit(file, mapping->data.mapping.pairs.start[i].value);
	}
	return NULL;
}

const char *yaml_file_get_text(YamlFile *file, const yaml_node_t *mapping, const char *key)
{
	return yaml_text(yaml_file_get(file, mapping, key));
}

GStrv yaml_file_keys(YamlFile *file, const yaml_node_t *mapping)
{
	g_autoptr(GStrvBuilder) keys = g_strv_builder_new();

	for (size_t i = 0; i < count_pairs(mapping); i++) {
		if (key_at(file, mapping, i))
			g_strv_builder_add(keys, key_at(file, mapping, i));
	}
	return g_strv_builder_end(keys);
}

gboolean yaml_file_each(YamlFile *file, const yaml_node_t *list, YamlItemFunc read, void *data,
			GError **error)
{
	if (!list || g_strcmp0(yaml_text(list), "") == 0)
		return TRUE;
	if (list->type != YAML_SEQUENCE_NODE)
		return reading_refuse(file->reading, error, "expected a list, with - before each");
	for (const int *item = list->data.sequence.items.start;
	     item < list->data.sequence.items.top; item++) {
		if (!read(data, yaml_file_visit(file, *item), error))
			return FALSE;
	}
	return TRUE;
}

typedef struct {
	Reading *reading;
	GString *lines;
	guint count; /* of those lines */
} Copy;

static gboolean copy_requirement(void *data, const yaml_node_t *item, GError **error)
{
	Copy *copy = data;

	if (!yaml_text(item))
		return reading_refuse(copy->reading, error, "expected a pin, such as numpy==2.0.2");
	for (; copy->count + 1 < copy->reading->line; copy->count++)
		g_string_append_c(copy->lines, '\n');
	g_string_append_printf(copy->lines, "%s\n", yaml_text(item));
	copy->count++;
	return TRUE;
}

gboolean yaml_file_copy_requirements(YamlFile *file, const yaml_node_t *list, GString *lines,
				     GError **error)
{
	Copy copy = { file->reading, lines, 0 };

	for (const char *c = lines->str; *c; c++)
		copy.count += *c == '\n';
	return yaml_file_each(file, list, copy_requirement, &copy, error);
}
