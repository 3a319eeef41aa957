/* Reads what sbatch, squeue and scancel print. The caller owns every result. */
#pragma once

#include "base/error.h"
#include "base/process/process.h"
#include "executors/slurm/slurm.h"

/* What a client that failed printed, on one line and without its "sbatch: error: ". */
char *slurm_read_complaint(const char *program, const ProcessResult *result);

/* One of the errors of slurm_submit(). */
enum lastgood_error slurm_classify_refusal(const ProcessResult *result);

/* From `sbatch --parsable`. It changes `answer`. */
char *slurm_read_id(char *answer, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* As slurm_list() gives them, from lines of "ID|STATE|NODE|REASON". */
GHashTable *slurm_read_statuses(const char *answer);
