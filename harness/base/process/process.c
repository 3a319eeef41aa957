#include "base/process/process.h"

#include "base/error.h"
#include "base/excerpt.h"
#include "base/process/appends.h"
#include "base/process/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define DEFAULT_OUTPUT_LIMIT ((size_t)64 << 20)
#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

/* Both arrays are indexed by KeeperFd, and hold -1 for what is closed. */
typedef struct {
	int ours[KEEPER_FD_COUNT];
	int theirs[KEEPER_FD_COUNT];
} Channels;

static void close_each(int *fds)
{
	for (int i = 0; i < KEEPER_FD_COUNT; i++) {
		if (fds[i] >= 0)
			close(fds[i]);
		fds[i] = -1;
	}
}

static void channels_clear(Channels *channels)
{
	close_each(channels->ours);
	close_each(channels->theirs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Channels, channels_clear)

/* A file in memory, so that a program that never reads it cannot block us. */
static gboolean open_input(const char *input, int *fd)
{
	*fd = input ? memfd_create("input", MFD_CLOEXEC) : open("/dev/null", O_RDONLY | O_CLOEXEC);
	if (*fd < 0)
		return FALSE;
	return !input || pwrite(*fd, input, strlen(input), 0) == (ssize_t)strlen(input);
}

static gboolean channels_open(Channels *channels, const char *input)
{
	for (int i = KEEPER_STDOUT; i < KEEPER_FD_COUNT; i++) {
		int ends[2];

		if (i == KEEPER_APPENDS ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)
					: pipe2(ends, O_CLOEXEC))
			return FALSE;
		channels->ours[i] = ends[0];
		channels->theirs[i] = ends[1];
	}
	return open_input(input, &channels->theirs[KEEPER_STDIN]);
}

/* The result is relative to the spec's directory, where the program starts. */
static char *find_program(const ProcessSpec *spec, const char *const *envp)
{
	if (strchr(spec->argv[0], '/'))
		return g_strdup(spec->argv[0]);

	const char *path = g_environ_getenv((char **)envp, "PATH");
	g_auto(GStrv) folders = g_strsplit(path ? path : DEFAULT_PATH, ":", -1);

	for (size_t i = 0; folders[i]; i++) {
		g_autofree char *program = g_build_filename(folders[i], spec->argv[0], NULL);
		const char *base = spec->directory && *program != '/' ? spec->directory : "";
		g_autofree char *from_here = g_build_filename(base, program, NULL);

		if (g_file_test(from_here, G_FILE_TEST_IS_REGULAR) && access(from_here, X_OK) == 0)
			return g_steal_pointer(&program);
	}
	return NULL;
}

/* `listening` may be NULL. */
static ssize_t read_into(int fd, Excerpt *excerpt, const ProcessSpec *listening)
{
	char bytes[65536];
	ssize_t size = TEMP_FAILURE_RETRY(read(fd, bytes, sizeof(bytes)));

	if (size > 0)
		excerpt_append(excerpt, bytes, (size_t)size);
	if (size > 0 && listening && listening->listen)
		listening->listen(bytes, (size_t)size, listening->listener);
	return size;
}

/* Only what is there now: a process beyond our reach may hold the pipe, and go on writing. */
static void drain(int fd, Excerpt *excerpt)
{
	int waiting = 0;

	ioctl(fd, FIONREAD, &waiting);
	while (waiting > 0) {
		ssize_t size = read_into(fd, excerpt, NULL);

		if (size <= 0)
			return;
		waiting -= (int)size;
	}
}

typedef struct {
	const ProcessView *view;
	char root[32];
	gint64 next_tick;
} Viewer;

static void tell_of_append(const char *path, gboolean reads, void *data)
{
	const Viewer *viewer = data;

	if (viewer->view->before_append)
		viewer->view->before_append(viewer->root, path, reads, viewer->view->data);
}

static void serve_view(Viewer *viewer, struct pollfd *appends)
{
	if (appends->revents & POLLIN)
		appends_answer(appends->fd, tell_of_append, viewer);
	else if (appends->revents)
		appends->fd = -1;
	if (g_get_monotonic_time() < viewer->next_tick)
		return;
	if (viewer->next_tick && viewer->view->tick)
		viewer->view->tick(viewer->view->data);
	viewer->next_tick = g_get_monotonic_time() + PROCESS_TICK_MS * G_TIME_SPAN_MILLISECOND;
}

/* Reads until the keeper reports or dies. FALSE if the user wanted to stop. */
static gboolean collect_output(const Context *context, const ProcessSpec *spec, pid_t keeper,
			       const int *fds, Excerpt *out, Excerpt *err)
{
	enum {
		OUT,
		ERR,
		REPORT,
		APPENDS,
		CANCEL
	};
	const ProcessView *view = spec->view;
	int listener = view ? appends_receive(fds[KEEPER_APPENDS]) : -1;
	Viewer viewer = { .view = view };
	struct pollfd watched[] = {
		[OUT] = { .fd = fds[KEEPER_STDOUT], .events = POLLIN },
		[ERR] = { .fd = fds[KEEPER_STDERR], .events = POLLIN },
		[REPORT] = { .fd = fds[KEEPER_REPORT], .events = POLLIN },
		[APPENDS] = { .fd = listener, .events = POLLIN },
		[CANCEL] = { .fd = context->cancel_fd, .events = POLLIN },
	};
	gboolean cancelled = FALSE;

	g_snprintf(viewer.root, sizeof(viewer.root), "/proc/%d/root", keeper);
	while (!watched[REPORT].revents) {
		if (poll(watched, G_N_ELEMENTS(watched), view ? PROCESS_TICK_MS : -1) < 0)
			continue;
		if (view)
			serve_view(&viewer, &watched[APPENDS]);
		if (watched[OUT].revents && read_into(watched[OUT].fd, out, NULL) <= 0)
			watched[OUT].fd = -1;
		if (watched[ERR].revents && read_into(watched[ERR].fd, err, spec) <= 0)
			watched[ERR].fd = -1;
		if (watched[CANCEL].revents) {
			kill(keeper, SIGTERM);
			watched[CANCEL].fd = -1;
			cancelled = TRUE;
		}
	}
	if (listener >= 0)
		close(listener);
	drain(fds[KEEPER_STDOUT], out);
	drain(fds[KEEPER_STDERR], err);
	return !cancelled;
}

static gboolean is_shortage(int error_number)
{
	return error_number == ENOMEM || error_number == EAGAIN || error_number == EMFILE ||
	       error_number == ENFILE || error_number == EIO || error_number == ETXTBSY;
}

static gboolean check_report(const ProcessSpec *spec, const KeeperReport *report, GError **error)
{
	const char *why = g_strerror(report->error_number);
	gboolean our_fault =
		report->event == KEEPER_CANNOT_FORK || is_shortage(report->error_number);
	int code = our_fault ? LASTGOOD_ERROR_INFRASTRUCTURE : LASTGOOD_ERROR_INPUT;

	switch (report->event) {
	case KEEPER_ENDED:
	case KEEPER_TIMED_OUT:
	case KEEPER_CANNOT_MOUNT:
		return TRUE;
	case KEEPER_STOPPED:
		error_infrastructure(error, "the lastgood process that supervised '%s' was killed",
				     spec->argv[0]);
		break;
	case KEEPER_CANNOT_ISOLATE:
		/* The kernel says "no space left on device" when a limit on namespaces is met. */
		g_set_error(error, LASTGOOD_ERROR, our_fault ? code : LASTGOOD_ERROR_UNAVAILABLE,
			    "cannot make a private network namespace: %s",
			    report->error_number == ENOSPC ? "the system allows no more" : why);
		break;
	case KEEPER_CANNOT_ENTER:
		g_set_error(error, LASTGOOD_ERROR, code, "cannot run '%s' in %s: %s", spec->argv[0],
			    spec->directory, why);
		break;
	case KEEPER_CANNOT_FORK:
	case KEEPER_CANNOT_EXECUTE:
		g_set_error(error, LASTGOOD_ERROR, code, "cannot run '%s': %s", spec->argv[0], why);
		break;
	}
	return FALSE;
}

static ProcessResult *await_keeper(const Context *context, const ProcessSpec *spec, pid_t keeper,
				   const int *fds, GError **error)
{
	size_t limit = spec->output_limit ? spec->output_limit : DEFAULT_OUTPUT_LIMIT;
	g_autoptr(Excerpt) out = excerpt_new(limit);
	g_autoptr(Excerpt) err = excerpt_new(limit);
	gboolean finished = collect_output(context, spec, keeper, fds, out, err);
	KeeperReport report;

	if (read(fds[KEEPER_REPORT], &report, sizeof(report)) != sizeof(report))
		report = (KeeperReport){ .event = KEEPER_STOPPED };
	TEMP_FAILURE_RETRY(waitpid(keeper, NULL, 0));
	if (!finished) {
		g_set_error_literal(error, LASTGOOD_ERROR, LASTGOOD_ERROR_CANCELLED, "interrupted");
		return NULL;
	}
	if (!check_report(spec, &report, error))
		return NULL;

	ProcessResult *result = g_new0(ProcessResult, 1);
	int status = report.wait_status;

	result->timed_out = report.event == KEEPER_TIMED_OUT;
	result->view_refused = report.event == KEEPER_CANNOT_MOUNT;
	result->exit_status = WIFEXITED(status) && !result->timed_out ? WEXITSTATUS(status) : -1;
	result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	result->seconds = report.seconds;
	result->peak_memory = report.peak_memory;
	result->out = excerpt_text(out);
	result->err = excerpt_text(err);
	return result;
}

ProcessResult *process_run(const Context *context, const ProcessSpec *spec, GError **error)
{
	if (!context_check(context, error))
		return NULL;

	const char *const *envp = spec->envp ? spec->envp : (const char *const *)environ;
	g_autofree char *program = find_program(spec, envp);

	if (!program) {
		error_refuse(error, "cannot run '%s': it is not on PATH", spec->argv[0]);
		return NULL;
	}

	g_auto(Channels) channels = { .ours = { -1, -1, -1, -1, -1 },
				      .theirs = { -1, -1, -1, -1, -1 } };

	if (!channels_open(&channels, spec->input)) {
		error_infrastructure(error, "cannot run '%s': %s", spec->argv[0],
				     g_strerror(errno));
		return NULL;
	}

	pid_t keeper = keeper_start(spec, program, channels.theirs, error);

	close_each(channels.theirs);
	return keeper < 0 ? NULL : await_keeper(context, spec, keeper, channels.ours, error);
}

void process_result_free(ProcessResult *result)
{
	if (!result)
		return;
	g_free(result->out);
	g_free(result->err);
	g_free(result);
}
