/* When to call another machine next: rarely while nothing happens, and patiently in an outage. */
#pragma once

#include "base/context.h"

/* Times are monotonic, in microseconds. All 0 is a pace whose first call is due. */
typedef struct {
	gint64 last;
	gint64 interval;
	gint64 failing_since; /* or 0 */
} Pace;

#define PACE_TICK_MS 200
#define PACE_SHORTEST_INTERVAL G_TIME_SPAN_SECOND

gboolean pace_is_due(const Pace *pace);

/* Notes a call that was answered, and makes the next come later. */
void pace_note_answer(Pace *pace);

/*
 * Notes a call to `peer` that failed. It warns of an infrastructure error and waits for it to pass,
 * for a while. After that, or for any other error, it fails.
 */
gboolean pace_note_failure(Pace *pace, const Context *context, const char *peer,
			   const GError *trouble, GError **error);

/* The next call comes a tick from now at the latest, unless calls are failing. */
void pace_hurry(Pace *pace);
