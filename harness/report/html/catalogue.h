/* Many manifests in little room: each package once, and each manifest as a list of numbers. */
#pragma once

#include "model/manifest.h"

typedef struct Catalogue Catalogue;

Catalogue *catalogue_new(void);
void catalogue_free(Catalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalogue, catalogue_free)

/* The key is of digits and dots. Only the layers that can be rebuilt will be compared. */
void catalogue_add(Catalogue *catalogue, const char *key, const Manifest *manifest);

/*
 * Appends {"manifests": {KEY: {"kinds", "packages"}}, "packages": [...]}. A package has a `rank`
 * that orders it by kind, name and version, and that another build of that version shares. Of two
 * packages that are no change from each other, one has the other's number in its `alike`.
 */
void catalogue_append_json(const Catalogue *catalogue, GString *out);
