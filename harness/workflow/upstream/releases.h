/* Finds the commit that a wheel was built from, and so proves that a repository is the right one.
 */
#pragma once

#include "workflow/upstream/places.h"

typedef struct {
	char *commit;
	char *tag; /* or NULL */
} ReleaseCommit;

void release_commit_clear(ReleaseCommit *release);

/*
 * By its tag, or else among all commits. Of several with the same files, the earlier release gets
 * the first and the later one the last. Fails with UNAVAILABLE if none has most of the wheel's.
 */
gboolean release_find(const Context *context, const Repository *repository, const char *name,
		      const WheelFiles *wheel, WhichRelease which, ReleaseCommit *release,
		      GError **error);
