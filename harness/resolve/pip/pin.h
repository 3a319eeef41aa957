/* What the listings fetched so far say about one exact pin. */
#pragma once

#include "index/index.h"

/* The requirement that makes uv choose exactly it. The caller owns the result. */
char *pin_requirement(Index *index, const Package *pin);
/* Likewise, a line for each pin. */
char *pins_requirements(Index *index, const GPtrArray *pins);

/* Whether it has no wheel for that Python, but a source archive that allows it. */
gboolean pin_has_only_source(Index *index, const Package *pin, const char *python);

/* Whether installing it on that Python is known to take a build from source that we allow. */
gboolean pin_needs_build(Index *index, const Package *pin, const char *python);

/* Those of the pins that are releases of an index and need a build. The caller owns the result. */
GPtrArray *pins_to_build(Index *index, const GPtrArray *pins, const char *python);

/* Fails with UNAVAILABLE if its listing lacks it, or has nothing of it for that Python. */
gboolean pin_check(Index *index, const Package *pin, const char *python, GError **error);

/* Looks all the pins up, and checks each. */
gboolean pins_check(Index *index, const GPtrArray *pins, const char *python, GError **error);

/* Makes uv use wheels only, but for those of the pins that need a build. */
void pins_limit_builds(Index *index, const GPtrArray *pins, const char *python,
		       GStrvBuilder *arguments);

/* Likewise where uv takes nothing but the pins. What a build requires may then be built too. */
void pins_limit_own_builds(Index *index, const GPtrArray *pins, const char *python,
			   GStrvBuilder *arguments);

/*
 * Adds to a uv.toml what the text of a METADATA file says that the pin requires, so that uv need
 * not build it to find out.
 */
void pin_declare_metadata(GString *settings, const Package *pin, const char *metadata);
/* Likewise from its description, which holds for one minor version of Python. */
void pin_declare_described(GString *settings, const Package *pin);
