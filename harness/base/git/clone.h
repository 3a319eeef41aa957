/* Somebody else's repository: a bare copy of it, and its files as they were at a given time. */
#pragma once

#include "base/context.h"

typedef enum {
	CLONE_HEAD,
	CLONE_ALL, /* branches and tags */
} CloneExtent;

/*
 * Makes the copy in `folder`, or brings it up to date, honouring git's "insteadOf". Errors are
 * INFRASTRUCTURE or CANCELLED.
 */
gboolean git_clone_update(const Context *context, const char *url, CloneExtent extent,
			  const char *folder, GError **error);

typedef struct {
	char *id;    /* of the commit, in full */
	gint64 time; /* at which it was committed */
	gboolean is_last;
	GHashTable *texts; /* by name, through text_decode() */
} PastFiles;

void past_files_free(PastFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PastFiles, past_files_free)

/*
 * Those of the named files that the last commit up to `time` has, along first parents from HEAD.
 * The repository is only read. Errors are INPUT. The caller owns the result.
 */
PastFiles *git_clone_read(const char *folder, gint64 time, const char *const *names,
			  GError **error) G_GNUC_WARN_UNUSED_RESULT;
