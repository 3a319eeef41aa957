#include "executors/slurm/task.h"

#include "base/error.h"
#include "base/excerpt.h"
#include "base/secrets.h"

#include <glib/gstdio.h>

/* Where pre-emption is routine, some job of a large matrix will meet it three times running. */
#define MOST_EVICTIONS 10
#define MOST_OTHER_LOSSES 3
#define QUOTED_LOG_SIZE 2000

void slurm_task_free(void *data)
{
	SlurmTask *task = data;

	slurm_task_reset(task);
	job_result_clear(&task->result);
	g_free(task);
}

gboolean slurm_task_write(SlurmTask *task, const char *folder, guint serial, GError **error)
{
	task->latest.files = (SlurmFiles){
		.job = g_strdup_printf("%s/%u.job.json", folder, serial),
		.result = g_strdup_printf("%s/%u.result.json", folder, serial),
		.log = g_strdup_printf("%s/%u.log", folder, serial),
	};
	/* Private where it can be made at all; where not, the write below says why. */
	g_mkdir(folder, 0700);
	return job_file_write(task->latest.files.job, task->submission->job, error);
}

void slurm_task_reset(SlurmTask *task)
{
	SlurmAttempt *latest = &task->latest;
	char *paths[] = { latest->files.job, latest->files.result, latest->files.log };

	for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
		if (paths[i])
			g_unlink(paths[i]);
		g_free(paths[i]);
	}
	g_free(latest->id);
	g_free(latest->node);
	*latest = (SlurmAttempt){ 0 };
}

char *slurm_task_name(const SlurmTask *task)
{
	const char *node = task->latest.node ? task->latest.node : "";

	return g_strdup_printf("Slurm job %s (%s%s%s)", task->latest.id,
			       task->submission->job->name, *node ? ", on " : "", node);
}

static char *quote_log(const char *path)
{
	g_autofree char *bytes = NULL;
	gsize size = 0;

	if (!g_file_get_contents(path, &bytes, &size, NULL) || size == 0)
		return g_strdup("It left no output.");

	g_autofree char *whole = secrets_hide(bytes);
	g_autoptr(Excerpt) excerpt = excerpt_new(QUOTED_LOG_SIZE);

	excerpt_append(excerpt, whole, strlen(whole));

	g_autofree char *text = excerpt_text(excerpt);

	return g_strconcat("Its output:\n", g_strchomp(text), NULL);
}

gboolean slurm_task_survives(SlurmTask *task, const SlurmLoss *loss)
{
	if (loss->evicted)
		task->evictions++;
	else
		task->other_losses++;
	if (task->evictions < MOST_EVICTIONS && task->other_losses < MOST_OTHER_LOSSES)
		return TRUE;

	g_autofree char *name = slurm_task_name(task);
	g_autofree char *log = quote_log(task->latest.files.log);

	task->result.failure =
		g_error_new(LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE,
			    "%s %s, in the last of %d attempts%s%s. %s", name, loss->fate,
			    task->evictions + task->other_losses, loss->advice ? "; " : "",
			    loss->advice ? loss->advice : "", log);
	return FALSE;
}
