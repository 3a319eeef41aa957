/* Days, as an ENV names them. */
#pragma once

#include <glib.h>

/* Whether it is written "YYYY-MM-DD", be there such a day or not. */
gboolean day_has_shape(const char *text);

/* The Unix time at which a day "YYYY-MM-DD" ends in UTC, or 0 if there is no such day. */
gint64 day_end(const char *day);
