/* Packages that come in any order. Putting each straight into a manifest takes quadratic time. */
#pragma once

#include "model/manifest.h"

/* A tree that owns them. */
GTree *package_set_new(void);

/* Takes the package. */
void package_set_add(GTree *set, Package *package);

/* NULL if it has none. */
const Package *package_set_find(GTree *set, PackageKind kind, const char *name);

void package_set_put_all(GTree *set, Manifest *manifest);
