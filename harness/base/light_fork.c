#include "base/light_fork.h"

#include <errno.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define STACK_SIZE (96 << 10)

struct LightFork {
	int (*run)(void *data);
	void *data;
	GThread *lender;
	sem_t started;
	pid_t id;
	int error_number;
};

/* The child needs a stack and an errno of its own, so this thread lends it both, and sleeps. */
static void *lend(void *data)
{
	LightFork *child = data;
	_Alignas(16) char stack[STACK_SIZE];
	pid_t id = clone(child->run, stack + STACK_SIZE, CLONE_VM | SIGCHLD, child->data);
	siginfo_t ending;

	/* Emulators such as QEMU share memory only among threads. */
	if (id < 0 && errno == EINVAL)
		id = clone(child->run, stack + STACK_SIZE, SIGCHLD, child->data);
	child->id = id;
	child->error_number = errno;
	sem_post(&child->started);
	if (id > 0)
		TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)id, &ending, WEXITED | WNOWAIT));
	return NULL;
}

static GThread *start_lender(LightFork *child)
{
	sigset_t all;
	sigset_t before;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);

	GThread *lender = g_thread_try_new("keeper", lend, child, NULL);

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return lender;
}

LightFork *light_fork(int (*run)(void *data), void *data)
{
	LightFork *child = g_new(LightFork, 1);

	*child = (LightFork){ .run = run, .data = data, .id = -1, .error_number = EAGAIN };
	sem_init(&child->started, 0, 0);
	child->lender = start_lender(child);
	if (child->lender)
		TEMP_FAILURE_RETRY(sem_wait(&child->started));
	if (child->id > 0)
		return child;

	int error_number = child->error_number;

	light_fork_join(child);
	errno = error_number;
	return NULL;
}

pid_t light_fork_id(const LightFork *child)
{
	return child->id;
}

void light_fork_join(LightFork *child)
{
	if (child->lender)
		g_thread_join(child->lender);
	if (child->id > 0)
		TEMP_FAILURE_RETRY(waitpid(child->id, NULL, 0));
	sem_destroy(&child->started);
	g_free(child);
}
