/* Progress and errors on standard error. Any thread may call these. */
#pragma once

#include "base/context.h"

typedef struct {
	GMutex lock;
	gboolean live; /* a terminal, whose last line can be replaced */
	gboolean colour;
	gboolean showing;     /* an activity is on the last line */
	GHashTable *warnings; /* those shown so far */

	/* In a pipe, a thread prints the activity once nothing has been said for a while. */
	gint64 patience; /* microseconds; 0 is for ever */
	GThread *herald; /* NULL until the first activity */
	GCond changed;
	gboolean ending;
	char *pending;      /* the activity, until it is printed or over */
	gint64 due;         /* when to print it */
	gint64 quiet_since; /* the time of the last line */
} Progress;

void progress_init(Progress *progress);
void progress_end(Progress *progress);

/* A ProgressFunc whose data is the Progress. A pipe gets an activity only after a silence. */
void progress_show(ProgressLevel level, const char *message, void *data);

void progress_error(Progress *progress, const char *message);

/* Takes the activity off the screen, so that something else can write there. */
void progress_clear(Progress *progress);

/* Whether colour is wanted on a file descriptor, given what it is, NO_COLOR and TERM. */
gboolean progress_wants_colour(int fd);
