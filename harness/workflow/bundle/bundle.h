/* Packs a finished bisection into one archive, and replays one. */
#pragma once

#include "model/case.h"
#include "store/grid.h"
#include "workflow/workspace.h"

/* The member that tells what to replay. */
#define BUNDLE_REPLAY "replay.json"

typedef struct {
	const char *id;              /* NULL for the latest bisection */
	const char *output;          /* NULL names it after the bisection */
	const char *const *included; /* or NULL */
	gboolean with_wheels;
} BundleRequest;

typedef struct {
	char *id;
	char *path;
	char *sha256;
	gint64 bytes;
	GStrv files;
	GPtrArray *notes; /* what it lacks, a sentence each */
} BundleSummary;

BundleSummary *bundle_make(Workspace *workspace, const BundleRequest *request,
			   GError **error) G_GNUC_WARN_UNUSED_RESULT;
void bundle_summary_free(BundleSummary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BundleSummary, bundle_summary_free)

/*
 * Checks all of it, and replays both sides of each boundary; or, with `environments`, its case in
 * those. `command` is the line that repeats it. The caller owns the result.
 */
Grid *bundle_replay(const Context *context, const BuildOptions *options, const char *path,
		    const char *const *environments, const char *command,
		    GError **error) G_GNUC_WARN_UNUSED_RESULT;
