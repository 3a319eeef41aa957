/* The pins of a manifest, as those who resolve and install it want them. */
#pragma once

#include "model/manifest.h"
#include "model/requirement.h"

/* Its packages of that kind, borrowed. The caller owns the array. */
GPtrArray *manifest_packages_of(const Manifest *manifest, PackageKind kind);
/* Those of KIND_PYPI. */
GPtrArray *manifest_distributions(const Manifest *manifest);
/* NULL if it has none, or `manifest` is NULL. */
const Package *manifest_distribution(const Manifest *manifest, const char *name);
/* Its package that the requirement names, at whatever version; or NULL. */
const Package *manifest_find_required(const Manifest *manifest, const Requirement *requirement);
/* Whether it has this very pin. `manifest` may be NULL. */
gboolean manifest_has_pin(const Manifest *manifest, const Package *pin);
/* Puts in every package of `manifest`, which may be NULL. */
void manifest_put_all(Manifest *into, const Manifest *manifest);
void manifest_set_python(Manifest *manifest, const char *version);
/* Removes its notes and its description, which do not hold for a manifest moved from it. */
void manifest_drop_notes(Manifest *manifest);
