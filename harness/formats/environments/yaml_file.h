/* YAML that lists an environment. Whatever gives a node also moves the reading to its line. */
#pragma once

#include "formats/environments/reading.h"

#include <yaml.h>

typedef struct {
	Reading *reading;
	yaml_document_t document;
	const yaml_node_t *root; /* a mapping */
} YamlFile;

/* Of one that starts as all zero, and is cleared even if this fails. */
gboolean yaml_file_load(YamlFile *file, Reading *reading, const char *text, GError **error);
void yaml_file_clear(YamlFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(YamlFile, yaml_file_clear)

const yaml_node_t *yaml_file_visit(YamlFile *file, int index);

/* These take a node of any type, or NULL, and give NULL for what is not there. */
const yaml_node_t *yaml_file_get(YamlFile *file, const yaml_node_t *mapping, const char *key);
const char *yaml_file_get_text(YamlFile *file, const yaml_node_t *mapping, const char *key);
const char *yaml_text(const yaml_node_t *scalar);

/* Never NULL. The caller owns the result. */
GStrv yaml_file_keys(YamlFile *file, const yaml_node_t *mapping);

typedef gboolean (*YamlItemFunc)(void *data, const yaml_node_t *item, GError **error);

/* A NULL list is empty. */
gboolean yaml_file_each(YamlFile *file, const yaml_node_t *list, YamlItemFunc read, void *data,
			GError **error);

/* Appends a list of pip's requirements to a text, each on the line that it has in the file. */
gboolean yaml_file_copy_requirements(YamlFile *file, const yaml_node_t *list, GString *lines,
				     GError **error);
