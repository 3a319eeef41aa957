/* PEP 440 versions and PEP 503 names, as Python's `packaging` reads them. */
#pragma once

#include <glib.h>

gboolean version_is_valid(const char *text);

/* As strcmp(). Text that is not a version sorts before every version. */
int version_compare(const char *a, const char *b);

/* Alpha, beta, candidate and development releases. */
gboolean version_is_prerelease(const char *text);

/* The number at `position` of the release ("2.4.1" has 2, 4, 1), or 0 past its end. */
guint64 version_release_part(const char *text, guint position);

/* Without its "+label". The caller owns the result. */
char *version_public(const char *version);

/* "3.11" for "3.11.4". The caller owns it. */
char *python_series(const char *version);

/* Whether it is like "3.11", which stands for any patch release, and not like "3.11.4". */
gboolean python_is_series(const char *version);

/* Whether a specifier set such as ">=1.2,!=1.3.*" admits a version, pre-releases included. */
gboolean specifier_allows(const char *specifier, const char *version);

gboolean specifier_is_valid(const char *specifier);

/* Whether it can be a distribution's name, normalised or not. */
gboolean name_is_valid(const char *name);

/* The caller owns the result. */
char *name_normalise(const char *name);
