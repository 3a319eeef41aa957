/* What may stand in a pin. Pins are handed to installers, so none may hold an option or a line. */
#pragma once

#include "model/package.h"

/* A PEP 440 version, or one word such as old packages have ("2019.3-custom"). */
gboolean pin_version_is_valid(const char *version);

/* "3.10" or "3.10.12". */
gboolean pin_python_is_valid(const char *version);

/* Whether a specifier allows that version or, for "3.10", its first or its last release. */
gboolean pin_python_is_allowed(const char *specifier, const char *version);

/* Printable ASCII with no space, that does not look like an option. */
gboolean pin_word_is_valid(const char *word);

/* By the rule of its kind. Only what comes from an index must have one. */
gboolean pin_has_valid_version(const Package *package);

/* A URL with a scheme, and nothing that an installer would split or expand. */
gboolean pin_source_is_valid(const char *url);

/* "ALGORITHM:DIGEST". */
gboolean pin_hash_is_valid(const char *hash);

/*
 * Sets the origin and the source from a URL, without its credentials. A "#sha256=" fragment becomes
 * the hash, so that one file has one source however it was written down.
 */
void pin_set_source(Package *package, const char *url);
