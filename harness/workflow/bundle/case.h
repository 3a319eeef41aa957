/* The case of a bisection: noted when it starts, and later gathered into a bundle. */
#pragma once

#include "base/context.h"
#include "formats/archives/bundle_archive.h"
#include "model/case.h"
#include "model/history.h"
#include "model/job.h"
#include "store/journal.h"

/* `job` has the case's files, and may be NULL. `timeout` is the user's, or 0. */
gboolean bundle_case_note(const Journal *journal, const Case *subject, const Job *job,
			  double timeout, GError **error);

/*
 * Sets `edited`, which the caller frees, to a file in which the job differs from the one that was
 * noted, if there is any. Data may come and go, and new code counts only `with_new_code`.
 */
gboolean bundle_case_find_edit(const Journal *journal, const Job *job, gboolean with_new_code,
			       char **edited, GError **error);

/* Fails with INPUT if its scripts are no longer those that were bisected. The caller owns it. */
Case *bundle_case_recall(const Journal *journal, GPtrArray *notes,
			 GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Gives the record the scripts or the command that ran, as far as they are known. */
gboolean bundle_case_recall_texts(const Journal *journal, BisectionRecord *record, GError **error);
