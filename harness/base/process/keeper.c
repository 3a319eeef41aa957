#include "base/process/keeper.h"

#include "base/error.h"
#include "base/file.h"
#include "base/process/appends.h"
#include "base/process/mounts.h"
#include "base/process/network.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEEPER_NAME "lastgood-keeper"
/* The plan comes in a file, since every user of the machine can read a command line. */
#define PLAN_FD KEEPER_FD_COUNT
#define PLAN_FORMAT "(^ay^aay^aay^aydbi@" MOUNTS_TYPE ")"
#define PLAN_TYPE "(ayaayaayaydbi" MOUNTS_TYPE ")"

/* Seconds. */
#define STACK_DUMP_GRACE 1.0
#define KILL_PATIENCE 5.0 /* a process that is stuck in a driver, or not ours to kill */
#define RECHECK_INTERVAL 0.01
#define REFRESH_INTERVAL 0.25

typedef struct {
	char *program;
	char **argv;
	char **envp;
	char *directory; /* empty to stay in ours */
	double timeout;
	gboolean abort_first;
	pid_t parent;
	GPtrArray *mounts;
} Plan;

typedef struct {
	pid_t pid;
	gboolean reaped;
	KeeperReport report;
	int folder; /* the real one in which it runs, if it has mounts; or -1 */
	struct timespec folder_changed;
} Program;

static double now(void)
{
	return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

G_NORETURN static void report_and_exit(const KeeperReport *report)
{
	_exit(write(KEEPER_REPORT, report, sizeof(*report)) < 0);
}

G_NORETURN static void give_up(KeeperEvent event)
{
	report_and_exit(&(KeeperReport){ .event = event, .error_number = errno });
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

G_NORETURN static void execute(const Plan *plan)
{
	sigset_t none;

	setsid();
	forbid_core_dumps();
	if (*plan->directory && chdir(plan->directory) != 0)
		give_up(KEEPER_CANNOT_ENTER);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	execve(plan->program, plan->argv, plan->envp);
	give_up(KEEPER_CANNOT_EXECUTE);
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
static gboolean wait_for_signal(double seconds)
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

/* A program may be waiting for the user to add a file to its folder, or to remove one. */
static void follow_folder(const Plan *plan, Program *program)
{
	struct stat status;

	if (fstat(program->folder, &status) != 0 ||
	    memcmp(&status.st_mtim, &program->folder_changed, sizeof(status.st_mtim)) == 0)
		return;
	mounts_refresh(plan->mounts);
	/* A second change just after this one could be given the same time. */
	if (status.st_mtim.tv_sec != time(NULL))
		program->folder_changed = status.st_mtim;
}

static void enter_view(const Plan *plan, Program *program)
{
	struct stat status;

	program->folder = open(plan->directory, O_PATH | O_CLOEXEC);
	if (fstat(program->folder, &status) == 0)
		program->folder_changed = status.st_mtim;
	if (!mounts_enter(plan->mounts) || !appends_intercept(KEEPER_APPENDS))
		give_up(KEEPER_CANNOT_MOUNT);
}

static KeeperEvent await_program(const Plan *plan, Program *program, double deadline)
{
	for (reap(program); !program->reaped; reap(program)) {
		if (now() >= deadline)
			return KEEPER_TIMED_OUT;
		if (!wait_for_signal(MIN(deadline - now(), REFRESH_INTERVAL)))
			return KEEPER_STOPPED;
		follow_folder(plan, program);
	}
	return KEEPER_ENDED;
}

/* The whole group, because the interpreter that hangs may be the child of a shell. */
static void abort_group(Program *program)
{
	double deadline = now() + STACK_DUMP_GRACE;

	kill(-program->pid, SIGABRT);
	while (kill(-program->pid, 0) == 0 && now() < deadline && wait_for_signal(RECHECK_INTERVAL))
		reap(program);
}

/* Only a child of ours: its id cannot pass to another process before we reap it. */
static void kill_if_child(pid_t pid)
{
	siginfo_t info;

	if (pid <= 1 || waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) != 0)
		return;
	kill(-pid, SIGKILL);
	kill(pid, SIGKILL);
}

/* Not every kernel lists the children of a process, so this looks at all processes. */
static void kill_children(void)
{
	g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
	const char *name;

	while (processes && (name = g_dir_read_name(processes)))
		kill_if_child((pid_t)g_ascii_strtoll(name, NULL, 10));
}

/* When a child dies, its own children become ours, so this repeats until none is left. */
static void end_descendants(Program *program)
{
	double deadline = now() + KILL_PATIENCE;

	if (!program->reaped)
		kill(-program->pid, SIGKILL);
	while (reap(program) && now() < deadline) {
		kill_children();
		wait_for_signal(RECHECK_INTERVAL);
	}
}

G_NORETURN static void keep(const Plan *plan)
{
	prctl(PR_SET_NAME, KEEPER_NAME);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	if (getppid() != plan->parent)
		_exit(1);
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	fcntl(KEEPER_REPORT, F_SETFD, FD_CLOEXEC);

	Program program = { .folder = -1 };

	if (plan->mounts->len > 0)
		enter_view(plan, &program);
	close(KEEPER_APPENDS);

	double start = now();

	program.pid = fork();
	if (program.pid < 0)
		give_up(KEEPER_CANNOT_FORK);
	if (program.pid == 0)
		execute(plan);

	program.report.event =
		await_program(plan, &program, plan->timeout > 0 ? start + plan->timeout : INFINITY);
	program.report.seconds = now() - start;
	if (program.report.event == KEEPER_TIMED_OUT && plan->abort_first)
		abort_group(&program);
	end_descendants(&program);
	if (!program.reaped)
		program.report.wait_status = W_EXITCODE(0, SIGKILL);
	report_and_exit(&program.report);
}

/*
 * The C library calls this before main(), with the same arguments. So whatever program can start
 * a keeper can also be one, the unit tests included.
 */
__attribute__((constructor)) static void keep_if_asked(int argc, char **argv)
{
	if (argc != 1 || !g_str_equal(argv[0], KEEPER_NAME))
		return;

	g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(PLAN_FD, FALSE, NULL);
	if (!file)
		give_up(KEEPER_CANNOT_FORK);
	close(PLAN_FD);

	g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
	g_autoptr(GVariant) packed =
		g_variant_new_from_bytes(G_VARIANT_TYPE(PLAN_TYPE), bytes, FALSE);
	g_autoptr(GVariant) mounts = NULL;
	Plan plan;

	g_variant_get(packed, PLAN_FORMAT, &plan.program, &plan.argv, &plan.envp, &plan.directory,
		      &plan.timeout, &plan.abort_first, &plan.parent, &mounts);
	plan.mounts = mounts_unpack(mounts);
	keep(&plan);
}

/* Runs between fork() and exec() of a program with threads, so it makes only system calls. */
static void prepare_keeper(void *identity)
{
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	/* Out of our group, so that a signal to all of that leaves the keeper to clean up. */
	setsid();
	/* This cannot wait until after exec(), which drops the capabilities that it may need. */
	if (identity && !network_isolate(identity))
		give_up(KEEPER_CANNOT_ISOLATE);
}

/* On another machine the loader that came along started us, and is what /proc/self/exe names. */
static GStrv name_ourselves(void)
{
	g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
	g_autofree char *loader = getauxval(AT_BASE) ? NULL : g_file_read_link(OURSELVES, NULL);

	g_strv_builder_add_many(argv, OURSELVES, KEEPER_NAME, NULL);
	if (loader) {
		g_autofree char *folder = g_path_get_dirname(loader);
		g_autofree char *program = g_build_filename(folder, KEEPER_BESIDE_LOADER, NULL);

		g_strv_builder_add_many(argv, "--library-path", folder, "--argv0", KEEPER_NAME,
					program, NULL);
	}
	return g_strv_builder_end(argv);
}

static pid_t spawn_keeper(const ProcessSpec *spec, const int *fds, int plan_fd, GError **error)
{
	g_auto(GStrv) argv = name_ourselves();
	const int sources[] = { fds[KEEPER_REPORT], fds[KEEPER_APPENDS], plan_fd };
	const int targets[] = { KEEPER_REPORT, KEEPER_APPENDS, PLAN_FD };
	gboolean isolate = spec->private_network && !network_is_isolated();
	IdentityMaps identity;
	GPid pid;

	network_prepare(&identity);
	if (!g_spawn_async_with_pipes_and_fds(
		    NULL, (const char *const *)argv, NULL,
		    G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_DO_NOT_REAP_CHILD, prepare_keeper,
		    isolate ? &identity : NULL, fds[KEEPER_STDIN], fds[KEEPER_STDOUT],
		    fds[spec->merge_output ? KEEPER_STDOUT : KEEPER_STDERR], sources, targets,
		    G_N_ELEMENTS(sources), &pid, NULL, NULL, NULL, error))
		return -1;
	return pid;
}

pid_t keeper_start(const ProcessSpec *spec, const char *program, const int *fds, GError **error)
{
	g_autoptr(GVariant) plan = g_variant_ref_sink(g_variant_new(
		PLAN_FORMAT, program, spec->argv, spec->envp ? (char **)spec->envp : environ,
		spec->directory ? spec->directory : "", spec->timeout, spec->abort_first, getpid(),
		mounts_pack(spec->view ? spec->view->mounts : NULL)));
	g_autoptr(GError) cause = NULL;
	int fd = memfd_create("plan", MFD_CLOEXEC);
	pid_t keeper = -1;

	if (fd >= 0 && file_write_all(fd, g_variant_get_data(plan), g_variant_get_size(plan)))
		keeper = spawn_keeper(spec, fds, fd, &cause);
	if (keeper < 0)
		error_infrastructure(error, "cannot run '%s': %s", spec->argv[0],
				     cause ? cause->message : g_strerror(errno));
	if (fd >= 0)
		close(fd);
	return keeper;
}
