/* The folder in the cache that holds one run's own files, and is removed with it. */
#pragma once

#include "base/context.h"
#include "model/target.h"

/* Absolute paths. */
typedef struct {
	char *root;
	int lock_fd;  /* keeps it from a sweep of the cache; or -1 */
	char *python; /* the folder to put on PYTHONPATH, which outlasts the run */
	char *runner;
	char *record;   /* starts empty */
	char *work;     /* an empty folder */
	char *prelude;  /* "" if the target has none */
	char *check;    /* likewise */
	char *notebook; /* as Python; NULL unless a notebook runs */
} Scratch;

Scratch *scratch_new(const Context *context, const Target *target,
		     GError **error) G_GNUC_WARN_UNUSED_RESULT;
/* Does nothing unless `script`, which may be NULL, is a notebook. */
gboolean scratch_convert_notebook(Scratch *scratch, const char *script, GError **error);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

/* Forgets what a run recorded and wrote here, so that it can start again. */
gboolean scratch_reset(const Scratch *scratch, GError **error);
