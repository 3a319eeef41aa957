#include "base/process/light_fork.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define STACK_SIZE (96 << 10)
/* Not the default, which follows `ulimit -s` and may be smaller than what it lends. */
#define LENDER_STACK_SIZE (1 << 20)

struct LightFork {
	int (*run)(void *data);
	void *data;
	pthread_t lender;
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

/* Zero, or an error number. */
static int start_lender(LightFork *child)
{
	pthread_attr_t attributes;
	sigset_t all;
	sigset_t before;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, LENDER_STACK_SIZE);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);

	int error_number = pthread_create(&child->lender, &attributes, lend, child);

	pthread_sigmask(SIG_SETMASK, &before, NULL);
	pthread_attr_destroy(&attributes);
	return error_number;
}

static void free_child(LightFork *child)
{
	sem_destroy(&child->started);
	g_free(child);
}

LightFork *light_fork(int (*run)(void *data), void *data)
{
	LightFork *child = g_new(LightFork, 1);

	*child = (LightFork){ .run = run, .data = data };
	sem_init(&child->started, 0, 0);

	int error_number = start_lender(child);

	if (error_number == 0) {
		TEMP_FAILURE_RETRY(sem_wait(&child->started));
		if (child->id > 0)
			return child;
		error_number = child->error_number;
		pthread_join(child->lender, NULL);
	}
	free_child(child);
	errno = error_number;
	return NULL;
}

pid_t light_fork_id(const LightFork *child)
{
	return child->id;
}

void light_fork_join(LightFork *child)
{
	pthread_join(child->lender, NULL);
	TEMP_FAILURE_RETRY(waitpid(child->id, NULL, 0));
	free_child(child);
}
