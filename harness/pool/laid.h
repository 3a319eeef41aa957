/* Files that stand in for a package's own, for the length of one run. */
#pragma once

#include "pool/lease.h"

typedef struct LaidFiles LaidFiles;

/*
 * `files` is as in a Job. Call it after lease_begin_run(), so that the slot is built afresh if we
 * are killed. The installed files are moved aside and never written to.
 */
LaidFiles *laid_files_new(const Lease *lease, GTree *files,
			  GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Puts the installed files back, and frees it. lease_end_run() sees to whatever that leaves. */
void laid_files_remove(LaidFiles *laid);
