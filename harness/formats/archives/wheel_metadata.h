/* What a wheel says of itself. */
#pragma once

#include <glib.h>

/* The text of its METADATA. Errors are INFRASTRUCTURE. The caller owns the result. */
char *wheel_read_metadata(const char *path, GError **error) G_GNUC_WARN_UNUSED_RESULT;
