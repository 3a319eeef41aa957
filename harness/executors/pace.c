#include "executors/pace.h"

#include "base/error.h"

#define LONGEST_INTERVAL (30 * G_TIME_SPAN_SECOND)
#define LONGEST_OUTAGE (15 * G_TIME_SPAN_MINUTE)

gboolean pace_is_due(const Pace *pace)
{
	return g_get_monotonic_time() >= pace->last + pace->interval;
}

static void slow_down(Pace *pace)
{
	pace->last = g_get_monotonic_time();
	pace->interval = CLAMP(pace->interval * 3 / 2, PACE_SHORTEST_INTERVAL, LONGEST_INTERVAL);
}

void pace_note_answer(Pace *pace)
{
	pace->failing_since = 0;
	slow_down(pace);
}

gboolean pace_note_failure(Pace *pace, const Context *context, const char *peer,
			   const GError *trouble, GError **error)
{
	slow_down(pace);
	if (!g_error_matches(trouble, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE)) {
		g_propagate_error(error, g_error_copy(trouble));
		return FALSE;
	}
	if (!pace->failing_since) {
		pace->failing_since = pace->last;
		context_report(context, PROGRESS_WARNING, "%s; waiting for %s", trouble->message,
			       peer);
	}
	if (pace->last - pace->failing_since <= LONGEST_OUTAGE)
		return TRUE;
	g_propagate_prefixed_error(error, g_error_copy(trouble), "gave up waiting for %s: ", peer);
	return FALSE;
}

void pace_hurry(Pace *pace)
{
	if (pace->failing_since)
		return;
	pace->last = MIN(pace->last + pace->interval,
			 g_get_monotonic_time() + PACE_TICK_MS * G_TIME_SPAN_MILLISECOND);
	pace->interval = 0;
}
