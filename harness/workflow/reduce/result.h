/* Writes the smallest candidate as an ordinary case. */
#pragma once

#include "workflow/reduce/trying.h"

/* Fails with INPUT unless a case can be written there. */
gboolean result_check_folder(const char *folder, GError **error);

/* `twin` may be NULL. The counts of runs and of earlier lines are left to the caller. */
Reduction *result_write(const Original *original, const char *folder, const Tried *best,
			const Tried *twin, Sides sides, GError **error) G_GNUC_WARN_UNUSED_RESULT;
