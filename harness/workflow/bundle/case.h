/* The case of a bisection: noted when it starts, and later gathered into a bundle. */
#pragma once

#include "base/context.h"
#include "formats/archives/bundle_archive.h"
#include "model/case.h"
#include "store/journal.h"

/* `timeout` is the user's, or 0. */
gboolean bundle_case_note(const Journal *journal, const Case *subject, double timeout,
			  GError **error);

/* Fails with INPUT if its scripts are no longer those that were bisected. The caller owns it. */
Case *bundle_case_recall(const Journal *journal, GPtrArray *notes,
			 GError **error) G_GNUC_WARN_UNUSED_RESULT;
