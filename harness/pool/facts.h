/* What installing has shown of each pin on each Python, so far. Any thread may call these. */
#pragma once

#include "model/manifest.h"

typedef struct PinFacts PinFacts;

PinFacts *facts_new(void);
void facts_free(PinFacts *facts);

/* The pin as it was seen installed, or NULL. The caller owns the result. */
Package *facts_seen(PinFacts *facts, const Package *pin, const char *python);
void facts_add_seen(PinFacts *facts, const Package *pin, const char *python, const Package *seen);

/* Fails with UNAVAILABLE, and the same reason, if the pin could not be installed earlier. */
gboolean facts_check(PinFacts *facts, const Package *pin, const char *python, GError **error);
void facts_add_failure(PinFacts *facts, const Package *pin, const char *python, const char *reason);
