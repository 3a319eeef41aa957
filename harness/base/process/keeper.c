#include "base/process/keeper.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Seconds. */
#define STACK_DUMP_GRACE 1.0
#define KILL_PATIENCE 5.0 /* a process that is stuck in a driver, or not ours to kill */
#define RECHECK_INTERVAL 0.01

typedef struct {
	pid_t pid;
	gboolean reaped;
	KeeperReport report;
} Program;

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

G_NORETURN static void report_and_exit(int fd, const KeeperReport *report)
{
	_exit(write(fd, report, sizeof(*report)) < 0);
}

G_NORETURN static void give_up(int fd, KeeperEvent event)
{
	report_and_exit(fd, &(KeeperReport){ .event = event, .error_number = errno });
}

static void close_from(int first)
{
	struct rlimit limit;

	if (syscall(SYS_close_range, first, ~0U, 0) == 0 || getrlimit(RLIMIT_NOFILE, &limit) != 0)
		return;
	for (rlim_t fd = (rlim_t)first; fd < MIN(limit.rlim_cur, 1 << 16); fd++)
		close((int)fd);
}

/* Gives each descriptor the number of its KeeperFd, and closes all others. */
static gboolean arrange_descriptors(const int *fds)
{
	int copies[KEEPER_FD_COUNT];

	/* Copies first, because one may have the number that another needs. */
	for (int i = 0; i < KEEPER_FD_COUNT; i++) {
		copies[i] = fcntl(fds[i], F_DUPFD, KEEPER_FD_COUNT);
		if (copies[i] < 0)
			return FALSE;
	}
	for (int i = 0; i < KEEPER_FD_COUNT; i++)
		dup2(copies[i], i);
	fcntl(KEEPER_REPORT, F_SETFD, FD_CLOEXEC);
	close_from(KEEPER_FD_COUNT);
	return TRUE;
}

static void forbid_core_dumps(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_CORE, &limit) != 0)
		return;
	/* One byte is too small for a file, and unlike zero it also stops a dump into a pipe. */
	limit.rlim_cur = MIN(1, limit.rlim_max);
	setrlimit(RLIMIT_CORE, &limit);
}

G_NORETURN static void execute(const KeeperPlan *plan)
{
	sigset_t none;

	setsid();
	forbid_core_dumps();
	if (plan->identity && !network_isolate(plan->identity))
		give_up(KEEPER_REPORT, KEEPER_CANNOT_ISOLATE);
	if (plan->directory && chdir(plan->directory) != 0)
		give_up(KEEPER_REPORT, KEEPER_CANNOT_ENTER);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	execve(plan->program, (char *const *)plan->argv, (char *const *)plan->envp);
	give_up(KEEPER_REPORT, KEEPER_CANNOT_EXECUTE);
}

/* Without a copy of our memory. posix_spawn() could not do all that execute() does. */
static pid_t start_program(const KeeperPlan *plan)
{
	pid_t pid = vfork(); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */

	if (pid == 0)
		execute(plan); /* NOLINT(clang-analyzer-unix.Vfork): it makes only system calls */
	return pid;
}

/* Collects the children that have ended, and tells whether any remain. */
static gboolean reap(Program *program)
{
	for (;;) {
		struct rusage usage;
		int status;
		pid_t pid = wait4(-1, &status, WNOHANG | __WALL, &usage);

		if (pid <= 0)
			return pid == 0;
		if (pid == program->pid) {
			program->reaped = TRUE;
			program->report.wait_status = status;
			program->report.peak_memory = (gint64)usage.ru_maxrss * 1024;
		}
	}
}

/* Sleeps until a child ends or the time is over. FALSE if we were told to stop. */
static gboolean doze(double seconds)
{
	double bounded = CLAMP(seconds, 0, 3600);
	struct timespec span = { .tv_sec = (time_t)bounded };
	sigset_t wanted;

	span.tv_nsec = (long)((bounded - (double)span.tv_sec) * 1e9);
	sigemptyset(&wanted);
	sigaddset(&wanted, SIGCHLD);
	sigaddset(&wanted, SIGTERM);
	return sigtimedwait(&wanted, NULL, &span) != SIGTERM;
}

static KeeperEvent await_program(Program *program, double deadline)
{
	for (reap(program); !program->reaped; reap(program)) {
		if (now() >= deadline)
			return KEEPER_TIMED_OUT;
		if (!doze(deadline - now()))
			return KEEPER_STOPPED;
	}
	return KEEPER_ENDED;
}

/* The whole group, because the interpreter that hangs may be the child of a shell. */
static void abort_group(Program *program)
{
	double deadline = now() + STACK_DUMP_GRACE;

	kill(-program->pid, SIGABRT);
	while (kill(-program->pid, 0) == 0 && now() < deadline && doze(RECHECK_INTERVAL))
		reap(program);
}

/* Only a child of ours: its id cannot pass to another process before we reap it. */
static void kill_if_child(const char *name)
{
	siginfo_t info;
	pid_t pid = 0;

	for (; g_ascii_isdigit(*name); name++)
		pid = pid * 10 + (*name - '0');
	if (pid <= 1 || waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0)
		return;
	kill(-pid, SIGKILL);
	kill(pid, SIGKILL);
}

/* Not every kernel lists a process's children, and opendir() allocates. */
static void kill_children(void)
{
	_Alignas(struct dirent64) char entries[8192];
	int fd = open("/proc", O_RDONLY | O_DIRECTORY);
	ssize_t size;

	if (fd < 0)
		return;
	while ((size = getdents64(fd, entries, sizeof(entries))) > 0) {
		for (ssize_t at = 0; at < size;) {
			const struct dirent64 *entry = (const struct dirent64 *)(entries + at);

			kill_if_child(entry->d_name);
			at += entry->d_reclen;
		}
	}
	close(fd);
}

/* Each generation that dies leaves us the next. */
static void end_descendants(Program *program)
{
	double deadline = now() + KILL_PATIENCE;

	if (!program->reaped)
		kill(-program->pid, SIGKILL);
	while (reap(program) && now() < deadline) {
		kill_children();
		doze(RECHECK_INTERVAL);
	}
}

G_NORETURN static int keep(void *data)
{
	const KeeperPlan *plan = data;

	/* Out of the parent's group, so that a signal to all of it leaves us to clean up. */
	setsid();
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (getppid() != plan->parent)
		_exit(1);
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	if (!arrange_descriptors(plan->fds))
		give_up(plan->fds[KEEPER_REPORT], KEEPER_CANNOT_FORK);

	double start = now();
	Program program = { .pid = start_program(plan) };

	if (program.pid < 0)
		give_up(KEEPER_REPORT, KEEPER_CANNOT_FORK);

	program.report.event =
		await_program(&program, plan->timeout > 0 ? start + plan->timeout : INFINITY);
	program.report.seconds = now() - start;
	if (program.report.event == KEEPER_TIMED_OUT && plan->abort_first)
		abort_group(&program);
	end_descendants(&program);
	if (!program.reaped)
		program.report.wait_status = W_EXITCODE(0, SIGKILL);
	report_and_exit(KEEPER_REPORT, &program.report);
}

LightFork *keeper_start(KeeperPlan *plan)
{
	plan->parent = getpid();
	return light_fork(keep, plan);
}
