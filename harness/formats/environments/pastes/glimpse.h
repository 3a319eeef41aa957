/* An environment as far as a paste has shown it. Unlike a reading, it can change. */
#pragma once

#include "model/package.h"

typedef struct {
	char *python;         /* its version, or NULL */
	GHashTable *packages; /* pip's Package, by name */
} Glimpse;

Glimpse *glimpse_new(void);
void glimpse_free(Glimpse *glimpse);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Glimpse, glimpse_free)

/* Takes the package, in place of any of its name. */
void glimpse_put(Glimpse *glimpse, Package *package);

/* Whether it has no Python yet, or one of that minor version. */
gboolean glimpse_may_have_python(const Glimpse *glimpse, const char *version);

/* For one that it may have. "3.11" does not replace "3.11.7". */
void glimpse_set_python(Glimpse *glimpse, const char *version);
