/* Days, as an ENV names them. */
#pragma once

#include <glib.h>

/* Whether it is written "YYYY-MM-DD", be there such a day or not. */
gboolean day_has_shape(const char *text);

/* The Unix time at which a day "YYYY-MM-DD" ends in UTC, or 0 if there is no such day. */
gint64 day_end(const char *day);

/* "2024-03-01" for a Unix time. The caller owns it. */
char *date_text(gint64 when);
gint64 date_end_of_day(gint64 when);
gint64 date_now(void);
