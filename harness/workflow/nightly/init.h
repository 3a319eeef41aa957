/* Sets the current folder up for nights. It never replaces a file. */
#pragma once

#include "workflow/workspace.h"

typedef enum {
	INIT_CI_AS_FOUND, /* GitHub's workflow, unless the project shows that it uses another CI */
	INIT_CI_GITHUB,
	INIT_CI_NONE,
} InitCi;

typedef struct {
	GPtrArray *written;   /* paths */
	GPtrArray *kept;      /* paths that were there already */
	const char *track;    /* the path of the track that it wrote, or NULL */
	const char *workflow; /* likewise */
	gboolean has_track;
	gboolean has_cases;
} InitResult;

void init_result_free(InitResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InitResult, init_result_free)

/*
 * The first track follows the options' requirements, or else the project's own, on the options'
 * Python. A `command`, which may be NULL, becomes a case, and the track then has all that the
 * project's tests need. The caller owns the result.
 */
InitResult *init_project(const Context *context, const BuildOptions *options,
			 const char *const *command, InitCi ci,
			 GError **error) G_GNUC_WARN_UNUSED_RESULT;
