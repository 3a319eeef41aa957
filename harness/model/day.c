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

char *date_text(gint64 when)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(when);

	return g_date_time_format(time, "%F");
}

gint64 date_end_of_day(gint64 when)
{
	const gint64 day = G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND;

	return when - when % day + day - 1;
}

gint64 date_now(void)
{
	return g_get_real_time() / G_USEC_PER_SEC;
}
