/* Releases on an index, and moving an environment to one of them. */
#pragma once

#include "model/manifest.h"

typedef struct {
	char *version;   /* as package_release() writes it */
	gint64 uploaded; /* Unix time of its first file; 0 if the index does not tell */
	gboolean yanked;
} Release;

Release *release_new(const char *version, gint64 uploaded, gboolean yanked);
void release_free(Release *release);

/* "`from`, but with these pins, and the others moved as little as the resolver allows." */
typedef struct {
	Manifest *from;
	/* Others that must move stay between their two versions if they can. May be NULL. */
	Manifest *towards;
	GPtrArray *pins; /* Package, of KIND_PYPI, KIND_CONDA or KIND_PYTHON */
} Move;

/* Whether one of its pins has that kind and name. */
gboolean move_has_pin(const Move *move, const Package *package);
