/* A night: resolve each track, replay its cases, compare with earlier nights, and bisect. */
#pragma once

#include "model/night.h"
#include "workflow/upstream/upstream.h"

typedef struct {
	const char *const *tracks;       /* their names; NULL or empty for all */
	gboolean commit;                 /* each manifest that changed */
	gboolean rerun;                  /* also what has not changed */
	double budget;                   /* seconds for bisecting */
	const char *command;             /* the command line that repeats it */
	const UpstreamRequest *upstream; /* NULL stops at the releases */
} NightlyOptions;

/*
 * An outage is part of the night, and no error. After an error the runs that were finished are in
 * the store, for the next night to use. The caller owns the result.
 */
Night *nightly_run(Workspace *workspace, const NightlyOptions *options,
		   GError **error) G_GNUC_WARN_UNUSED_RESULT;
