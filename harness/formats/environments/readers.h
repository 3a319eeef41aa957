/*
 * The reader of each format that lists an environment. A text is as pasted_remove() gives it, and a
 * tree is parsed JSON or TOML. Several may recognise one file: environment_file.c has their order.
 */
#pragma once

#include "base/json.h"
#include "formats/environments/reading.h"

/* Requirements, as `pip freeze`, `pip-compile` or people write them, with the included files. */
gboolean freeze_read(Reading *reading, const char *text, GError **error);
/* The same inside another file, where none of them need have a version. */
gboolean freeze_read_section(Reading *reading, const char *text, GError **error);

/* Reports of versions and install logs. These two take the text as it was saved. */
gboolean paste_recognise(const char *text);
gboolean paste_read(Reading *reading, const char *text, GError **error);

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

/* `conda env export`, or an environment.yml that someone wrote. */
gboolean conda_yaml_recognise(const char *text);
gboolean conda_yaml_read(Reading *reading, const char *text, GError **error);

/* MLflow's python_env.yaml. */
gboolean python_env_recognise(const char *text);
gboolean python_env_read(Reading *reading, const char *text, GError **error);

gboolean apt_list_recognise(const char *text);
gboolean apt_list_read(Reading *reading, const char *text, GError **error);

gboolean dpkg_list_recognise(const char *text);
gboolean dpkg_list_read(Reading *reading, const char *text, GError **error);

/* Colab's os-info.txt. */
gboolean os_info_recognise(const char *text);
gboolean os_info_read(Reading *reading, const char *text, GError **error);

/* Each lock gives what its tool installs on this machine, by default or as was chosen. */
gboolean uv_lock_recognise(json_t *root);
gboolean uv_lock_read(Reading *reading, json_t *root, GError **error);

gboolean poetry_lock_recognise(json_t *root);
gboolean poetry_lock_read(Reading *reading, json_t *root, GError **error);

gboolean pipfile_lock_recognise(json_t *root);
gboolean pipfile_lock_read(Reading *reading, json_t *root, GError **error);

gboolean pylock_recognise(json_t *root);
gboolean pylock_read(Reading *reading, json_t *root, GError **error);

gboolean pdm_lock_recognise(json_t *root);
gboolean pdm_lock_read(Reading *reading, json_t *root, GError **error);

gboolean pixi_lock_recognise(const char *text);
gboolean pixi_lock_read(Reading *reading, const char *text, GError **error);
