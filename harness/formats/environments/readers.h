/*
 * The reader of each format that lists an environment. A text is as pasted_remove() gives it, and a
 * tree is parsed JSON or TOML. Several may recognise one file: environment_file.c has their order.
 */
#pragma once

#include "base/json.h"
#include "formats/environments/reading.h"

/* Exact pins, as `pip freeze` and `pip-compile` print them, with the files that they include. */
gboolean freeze_read(Reading *reading, const char *text, GError **error);

gboolean pip_list_recognise(const char *text);
gboolean pip_list_read(Reading *reading, const char *text, GError **error);
gboolean pip_list_recognise_json(json_t *root);
gboolean pip_list_read_json(Reading *reading, json_t *root, GError **error);

gboolean pip_inspect_recognise(json_t *root);
gboolean pip_inspect_read(Reading *reading, json_t *root, GError **error);

/* The table, --export and --explicit. */
gboolean conda_list_recognise(const char *text);
gboolean conda_list_read(Reading *reading, const char *text, GError **error);
gboolean conda_list_recognise_json(json_t *root);
gboolean conda_list_read_json(Reading *reading, json_t *root, GError **error);

/* `conda env export`. */
gboolean conda_yaml_recognise(const char *text);
gboolean conda_yaml_read(Reading *reading, const char *text, GError **error);

gboolean apt_list_recognise(const char *text);
gboolean apt_list_read(Reading *reading, const char *text, GError **error);

gboolean dpkg_list_recognise(const char *text);
gboolean dpkg_list_read(Reading *reading, const char *text, GError **error);

/* Colab's os-info.txt. */
gboolean os_info_recognise(const char *text);
gboolean os_info_read(Reading *reading, const char *text, GError **error);

/* Each lock gives what its tool installs by default, on this machine. */
gboolean uv_lock_recognise(json_t *root);
gboolean uv_lock_read(Reading *reading, json_t *root, GError **error);

gboolean poetry_lock_recognise(json_t *root);
gboolean poetry_lock_read(Reading *reading, json_t *root, GError **error);

gboolean pipfile_lock_recognise(json_t *root);
gboolean pipfile_lock_read(Reading *reading, json_t *root, GError **error);

gboolean pylock_recognise(json_t *root);
gboolean pylock_read(Reading *reading, json_t *root, GError **error);
