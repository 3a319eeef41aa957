/* Reads any file that describes an environment, telling its format from its content. */
#pragma once

#include "formats/environments/environment_text.h"
#include "model/manifest.h"

/*
 * Has a note for whatever it leaves out. If a marker needs a version of Python and there is none,
 * the error is UNAVAILABLE, and otherwise INPUT. The caller owns the result.
 */
Manifest *environment_read(const EnvironmentText *input, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The same for a text that stands alone. `python` may be NULL. */
Manifest *environment_parse_for(const char *text, const char *where, const char *python,
				GError **error) G_GNUC_WARN_UNUSED_RESULT;
