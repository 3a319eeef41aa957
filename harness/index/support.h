/* Small things that the files of this folder share. */
#pragma once

#include "base/context.h"
#include "base/error.h"
#include "model/manifest.h"

/*
 * For trying one thing after another: TRUE if `failure` is unset or UNAVAILABLE. Any other error
 * is moved to `error`.
 */
gboolean may_try_again(GError **failure, GError **error);

/* Its packages of that kind, borrowed. The caller owns the array. */
GPtrArray *manifest_packages_of(const Manifest *manifest, PackageKind kind);
/* Those of KIND_PYPI. */
GPtrArray *manifest_distributions(const Manifest *manifest);
/* NULL if it has none, or `manifest` is NULL. */
const Package *manifest_distribution(const Manifest *manifest, const char *name);
/* Whether it has this very pin. `manifest` may be NULL. */
gboolean manifest_has_pin(const Manifest *manifest, const Package *pin);
/* Puts in every package of `manifest`, which may be NULL. */
void manifest_put_all(Manifest *into, const Manifest *manifest);
void manifest_set_python(Manifest *manifest, const char *version);

/* Adds a copy, unless the array has that text. */
void texts_add_once(GPtrArray *texts, const char *text);

/* "2024-03-01" for a Unix time. The caller owns it. */
char *date_text(gint64 when);
gint64 date_end_of_day(gint64 when);
