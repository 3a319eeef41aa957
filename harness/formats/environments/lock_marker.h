/* A lock's markers may ask which extras and groups were chosen, which no other marker can. */
#pragma once

#include "formats/environments/reading.h"

typedef struct {
	GRegex *question;
	GHashTable *extras; /* the normalised names of those that were chosen */
	GHashTable *groups;
} LockMarkers;

/* With none chosen. */
LockMarkers lock_markers_new(void);
void lock_markers_clear(LockMarkers *markers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LockMarkers, lock_markers_clear)

/* Adds to one of its two sets. FALSE if it was there. */
gboolean lock_markers_choose(GHashTable *set, const char *name);

/* As reading_judge(). */
gboolean lock_markers_judge(const LockMarkers *markers, Reading *reading, const char *package,
			    const char *marker, gboolean *holds, GError **error);
/* As reading_admit(). */
gboolean lock_markers_admit(const LockMarkers *markers, Reading *reading, const char *package,
			    const char *marker, gboolean *holds, GError **error);
