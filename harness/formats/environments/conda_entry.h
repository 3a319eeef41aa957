/* One package in any of conda's lists. */
#pragma once

#include "formats/environments/reading.h"

typedef struct {
	const char *name;
	const char *version;
	const char *build;   /* or NULL */
	const char *channel; /* its name or URL; or NULL, if the list does not tell */
	const char *sha256;  /* or NULL */
} CondaEntry;

gboolean conda_entry_is_from_pip(const CondaEntry *entry);

/* Adds it as pip's package or as conda's, and "python" as the interpreter too. */
gboolean conda_entry_add(Reading *reading, const CondaEntry *entry, GError **error);

/* Whether it has a version, and no range. */
gboolean conda_entry_is_exact(const char *spec);

/* "[CHANNEL::]NAME=VERSION[=BUILD]". `channel` is for one that names none, and may be NULL. */
gboolean conda_entry_add_spec(Reading *reading, const char *spec, const char *channel,
			      GError **error);

/* "CHANNEL/PLATFORM/NAME-VERSION-BUILD.conda[#HASH]". */
gboolean conda_entry_add_url(Reading *reading, const char *url, GError **error);
