#include "model/day.h"

gboolean day_has_shape(const char *text)
{
	return g_regex_match_simple("^\\d{4}-\\d\\d-\\d\\d\\z", text, G_REGEX_RAW, 0);
}

gint64 day_end(const char *day)
{
	g_autofree char *moment = g_strconcat(day, "T23:59:59Z", NULL);
	g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(moment, NULL);

	return time ? MAX(g_date_time_to_unix(time), 0) : 0;
}
