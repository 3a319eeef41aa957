#include "executors/executor.h"

static const ExecutorKind kinds[] = {
	{ "local", 0, local_executor_new },
	/* Eight jobs make use of a cluster, and waste few runs of a bisection on guesses. */
	{ "slurm", 8, slurm_executor_new },
};

const ExecutorKind *executor_kind_find(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		if (!name || strcmp(name, kinds[i].name) == 0)
			return &kinds[i];
	}
	return NULL;
}

void executor_free(Executor *executor)
{
	if (executor)
		executor->free(executor);
}
