/* A PEP 508 requirement within a file, whatever its format. */
#pragma once

#include "formats/pins/edit.h"

typedef struct {
	Span span;  /* of the requirement, without quotes, options or a comment */
	Span whole; /* with its options */
	char *text;
	Requirement *requirement;
} PinEntry;

/* An empty array of PinEntry, which owns what they hold. */
GArray *entries_new(void);

/* Appends it if the text is a requirement of that package. */
void entries_add(GArray *entries, const Package *package, const char *text, Span span, Span whole);

/*
 * Drops those whose markers are for another Python or system. Fails if that leaves none, since a
 * pin beside them would conflict with them there.
 */
gboolean entries_keep_applying(GArray *entries, const Edit *edit, const Pin *pin, GError **error);

/* Whether it asks for just that pin. */
gboolean entry_is_pinned(const PinEntry *entry, const Package *pin);

/* Changes its version and keeps its name, extras and marker. What follows it moves. */
gboolean entry_pin(Edit *edit, const PinEntry *entry, const Pin *pin, GError **error);

/* Fails if a path or a URL, which is no requirement, seems to install the package. */
gboolean entry_check_location(const Edit *edit, gsize offset, const char *location, const Pin *pin,
			      GError **error);
