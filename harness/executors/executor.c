#include "executors/executor.h"

void executor_free(Executor *executor)
{
	if (executor)
		executor->free(executor);
}

double job_timeout(const Job *job)
{
	if (job->timeout > 0)
		return job->timeout;
	return job->subject->timeout > 0 ? job->subject->timeout : JOB_DEFAULT_TIMEOUT;
}
