/* A package's code between two releases: what differs, and the files that make each state of it. */
#pragma once

#include "workflow/upstream/releases.h"

/* Each array is by WhichRelease. */
typedef struct {
	WheelFiles *wheels[2];

	/* NULL or empty without a repository. */
	Repository *repository;
	ReleaseCommit commits[2];
	Code releases[2];
	Places *places;
	/* Paths for which commits say nothing: they are in no wheel, or a build has made them. */
	GHashTable *passed_over;
	/* Each FileChange from the wheel to its commit, in a file that the commits change. */
	GPtrArray *deviations[2];
} PackageCode;

void package_code_clear(PackageCode *code);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PackageCode, package_code_clear)

/*
 * Takes the repository. Fails with UNAVAILABLE, and stays without one, unless it has both releases
 * in one history.
 */
gboolean package_code_use(PackageCode *code, const Context *context, const char *name,
			  Repository *repository, GError **error);

/* Such a file is never laid over, since a compiled part may check it. */
gboolean package_code_states_version(const PackageCode *code, const char *path);

/* The caller owns each result. These take the names of two commits, or of the two wheels. */
GPtrArray *package_code_compare(const PackageCode *code, const char *from, const char *to);
GPtrArray *package_code_hunks(const PackageCode *code, const GPtrArray *changes, GError **error);

/* The `content` of the Code that each FileChange makes of another. */
char *package_code_content(const char *before, const GPtrArray *changes);

/* For a Job. Fails with UNAVAILABLE if the repository lacks a file. */
GTree *package_code_lay(const PackageCode *code, const Laying *laying, GError **error);
