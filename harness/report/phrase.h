/* Wording that several reports share. It is plain text, and the caller owns every result. */
#pragma once

#include "model/night.h"

/* Its version, with conda's build or git's commit; `otherwise` for a NULL package. */
char *phrase_release(const Package *package, const char *otherwise);

/* "numpy went from 1.26.4 to 2.0.0 and scipy 1.13.0 was added", of an array of Change. */
char *phrase_changes(const GPtrArray *changes);

/* The shell commands that make each Change, a line each. `pip_options` may be NULL. */
char *phrase_commands(const GPtrArray *changes, const char *pip_options);

/* Likewise for the pins of a cause. */
char *phrase_pin_commands(const NightCause *cause);

/* The ending of a noun after that count. A constant. */
const char *phrase_plural(guint count);

/* "2026-01-31 03:00", in UTC. */
char *phrase_time(gint64 unix_time);

/* The test's ID, or else the case's name. Borrowed. */
const char *phrase_subject(const NightResult *result);

/* The warning for a track whose history is lost. */
char *phrase_lost_history(const NightTrack *track);

/* How many cases and tests the regressions with that cause are about. */
guint phrase_count_broken(const Night *night, const NightCause *cause);

/* "3 cases broke because numpy went from 1.26.4 to 2.0.0", or "Still broken because ..." */
char *phrase_breakage(const Night *night, const NightCause *cause);

/* How far the pin can be trusted: "verified". A constant. */
const char *phrase_pin_trust(const NightCause *cause);

/* The night in one line. */
char *phrase_headline(const Night *night);

/* The failure as printed, or why there was no verdict, as clip_line() cuts it. May be empty. */
char *phrase_finding(const NightResult *result, guint characters);

/* The cause with its pin, or why there is none, in lines. May be empty. */
char *phrase_explanation(const NightResult *result);
