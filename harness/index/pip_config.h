/* pip's settings, which uv does not read. */
#pragma once

#include <glib.h>

/*
 * What `pip install` would see: option names such as "index-url" and their values, from all of
 * pip's files and then its variables in `envp`. The caller owns the table.
 */
GHashTable *pip_config_load(const char *const *envp);

/* Adds the options in one section of a pip.conf. */
void pip_config_parse(GHashTable *options, const char *text, const char *section);
