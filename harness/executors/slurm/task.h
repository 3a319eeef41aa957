/* One job on its way through Slurm: its files, and what became of each attempt. */
#pragma once

#include "executors/executor.h"
#include "executors/job_file.h"
#include "executors/slurm/slurm.h"

/* One batch job. It has files of its own, which no earlier attempt can write. */
typedef struct {
	SlurmFiles files;
	char *id;
	char *node;
	gint64 began;
	gint64 ended;         /* when we learnt of it; or 0 */
	gboolean completed;   /* Slurm said so, as opposed to forgetting the job */
	gboolean result_seen; /* its file has appeared */
} SlurmAttempt;

typedef struct {
	Submission *submission;
	SlurmAttempt latest;
	int evictions;
	int other_losses;
	JobResult result;
} SlurmTask;

void slurm_task_free(void *data);

/* Begins an attempt, whose files are FOLDER/SERIAL.*. Makes the folder if need be. */
gboolean slurm_task_write(SlurmTask *task, const char *folder, guint serial, GError **error);

/* Forgets the latest attempt, and deletes its files. */
void slurm_task_reset(SlurmTask *task);

/* "Slurm job 12 (CASE, on NODE)". The caller owns it. */
char *slurm_task_name(const SlurmTask *task);

/* Counts a loss, and says whether to try again. If not, the task's result is now a failure. */
gboolean slurm_task_survives(SlurmTask *task, const SlurmLoss *loss);
