/* Installs a prepared conda environment, with pip's packages on top, and checks the result. */
#pragma once

#include "tools/tools.h"

/*
 * The folder must be missing or empty, and a failure may leave it half-built. With `copy`, it
 * shares no file with a cache.
 */
gboolean conda_build(Tools *tools, const Manifest *manifest, const char *folder, gboolean copy,
		     GError **error);

/* Where pip's packages lie once it is built in that prefix. The caller owns the result. */
char *conda_site_packages(const Manifest *manifest, const char *prefix);
