#include "base/error.h"
#include "base/file.h"
#include "base/process/network.h"
#include "base/process/process.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define NOBODY 65534
#define MIB (1L << 20)

/* ThreadSanitizer starts a thread after each fork, and then no user namespace can be made. */
#ifdef __SANITIZE_THREAD__
#define HAS_SANITIZER_THREAD TRUE
#else
#define HAS_SANITIZER_THREAD FALSE
#endif

/* Prints the id of a grandchild that has its own session and holds the output pipe. */
#define START_DAEMON "(setsid sleep 300 & echo $!); "

static const Context context = { .cancel_fd = -1 };

static ProcessResult *run_shell(const char *script, ProcessSpec spec)
{
	g_autoptr(GError) error = NULL;

	spec.argv = (const char *const[]){ "sh", "-c", script, NULL };

	ProcessResult *result = process_run(&context, &spec, &error);

	g_assert_no_error(error);
	return result;
}

static gboolean is_alive(const char *id)
{
	pid_t pid = (pid_t)g_ascii_strtoll(id, NULL, 10);

	g_assert_cmpint(pid, >, 1);
	return kill(pid, 0) == 0;
}

static const struct run_case {
	const char *label, *script;
	ProcessSpec spec;
	const char *out, *err;
	int exit_status, signal;
} run_cases[] = {
	{ "streams", "echo a; echo b >&2; exit 3", .out = "a\n", .err = "b\n", .exit_status = 3 },
	{ "merged", "echo a; echo b >&2; echo c", { .merge_output = TRUE }, .out = "a\nb\nc\n" },
	{ "input", "cat", { .input = "text" }, .out = "text" },
	{ "no-input", "cat", .out = "" },
	{ "directory", "pwd", { .directory = "/" }, .out = "/\n" },
	{ "binary", "printf 'a\\377\\000b'", .out = "a\uFFFD\uFFFDb" },
	{ "bounded",
	  "printf 0123456789abcdef",
	  { .output_limit = 8 },
	  .out = "01\n[8 bytes left out]\nabcdef" },
	{ "exactly-full", "printf 01234567", { .output_limit = 8 }, .out = "01234567" },
	{ "blocked-signal", "kill -TERM $$; echo alive", .out = "", .exit_status = -1,
	  .signal = SIGTERM },
	{ "ignored-signal", "kill -HUP $$; echo alive", .out = "", .exit_status = -1,
	  .signal = SIGHUP },
	{ "own-session", "set -- $(cat /proc/$$/stat); echo $(($6 - $$))", .out = "0\n" },
	{ "no-stray-descriptor", "ls /proc/$$/fd; true", .out = "0\n1\n2\n" },
	{ "no-core", "ulimit -c", .out = "0\n" },
	{ "timeout",
	  "exec sleep 300",
	  { .timeout = 0.1 },
	  .out = "",
	  .exit_status = -1,
	  .signal = SIGKILL },
	{ "abort-first",
	  "exec sleep 300",
	  { .timeout = 0.1, .abort_first = TRUE },
	  .out = "",
	  .exit_status = -1,
	  .signal = SIGABRT },
};

static void test_run(const void *data)
{
	const struct run_case *c = data;
	g_autoptr(ProcessResult) result = run_shell(c->script, c->spec);

	g_assert_cmpstr(result->out, ==, c->out);
	g_assert_cmpstr(result->err, ==, c->err ? c->err : "");
	g_assert_cmpint(result->exit_status, ==, c->exit_status);
	g_assert_cmpint(result->signal, ==, c->signal);
	g_assert_cmpint(result->timed_out, ==, c->spec.timeout > 0);
	g_assert_cmpfloat(result->seconds, >=, c->spec.timeout);
	g_assert_cmpint(result->peak_memory, >, 0);
}

static void test_cannot_start(void)
{
	const ProcessSpec specs[] = {
		{ .argv = (const char *const[]){ "no-such-program", NULL } },
		{ .argv = (const char *const[]){ "/dev/null", NULL } },
		{ .argv = (const char *const[]){ "sh", NULL }, .directory = "/no/such/folder" },
		{ .argv = (const char *const[]){ "sh", NULL },
		  .envp = (const char *const[]){ "PATH=/no/such/folder", NULL } },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(specs); i++) {
		g_autoptr(GError) error = NULL;

		g_assert_null(process_run(&context, &specs[i], &error));
		g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT);
		g_assert_nonnull(strstr(error->message, specs[i].argv[0]));
	}
}

/* The program does not inherit our size, and the kernel has no reason to kill its keeper. */
static void test_peak_memory_is_its_own(void)
{
	g_autofree char *ballast = g_strnfill(256 * MIB, 'x');
	g_autoptr(ProcessResult) tiny =
		run_shell("set -- $(cat /proc/$PPID/statm); echo $2", (ProcessSpec){ 0 });
	g_autoptr(ProcessResult) large =
		run_shell("dd if=/dev/zero of=/dev/null bs=64M count=1", (ProcessSpec){ 0 });
	gint64 keeper_size = g_ascii_strtoll(tiny->out, NULL, 10) * getpagesize();

	g_assert_cmpint(tiny->peak_memory, <, 16 * MIB);
	g_assert_cmpint(large->peak_memory, >, 63 * MIB);
	g_assert_cmpint(large->peak_memory, <, 80 * MIB);
	g_assert_cmpint(keeper_size, >, 0);
	g_assert_cmpint(keeper_size, <, 64 * MIB);
	g_assert_cmpuint(strlen(ballast), ==, 256 * MIB);
}

static void test_variables_reach_only_the_program(void)
{
	const char *const envp[] = { "PATH=/usr/bin:/bin", "ONLY_THERE=\xff", NULL };
	g_autoptr(ProcessResult) result = run_shell(
		"grep -c ONLY_THERE /proc/$PPID/environ; printf $ONLY_THERE | od -An -tx1",
		(ProcessSpec){ .envp = envp });

	g_assert_cmpstr(result->out, ==, "0\n ff\n");
}

static void test_keeper_is_killed(void)
{
	const char *const argv[] = { "sh", "-c", "kill -KILL $PPID; exec sleep 300", NULL };
	g_autoptr(GError) error = NULL;

	g_assert_null(process_run(&context, &(ProcessSpec){ .argv = argv }, &error));
	g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INFRASTRUCTURE);
}

static void test_flood(void)
{
	g_autoptr(ProcessResult) result =
		run_shell("yes & yes >&2", (ProcessSpec){ .timeout = 0.3, .output_limit = 1000 });

	g_assert_true(result->timed_out);
	g_assert_cmpuint(strlen(result->out), <, 1100);
	g_assert_cmpuint(strlen(result->err), <, 1100);
}

static void test_daemon_ends(void)
{
	g_autoptr(ProcessResult) ended = run_shell(START_DAEMON "sleep 0.1", (ProcessSpec){ 0 });
	g_autoptr(ProcessResult) hung =
		run_shell(START_DAEMON "trap '' ABRT; sleep 300",
			  (ProcessSpec){ .timeout = 1, .abort_first = TRUE });

	g_assert_false(is_alive(ended->out));
	g_assert_false(is_alive(hung->out));
}

static char *await_line(const char *path)
{
	for (int i = 0; i < 2000; i++, g_usleep(10000)) {
		g_autofree char *text = file_read_text(path, NULL);

		if (text && strchr(text, '\n'))
			return g_steal_pointer(&text);
	}
	g_assert_not_reached();
}

static void test_daemon_ends_when_we_are_killed(void)
{
	g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
	g_autofree char *path = g_build_filename(folder, "id", NULL);
	pid_t supervisor = fork();

	if (supervisor == 0) {
		setsid();
		run_shell("exec >id; " START_DAEMON "sleep 300",
			  (ProcessSpec){ .directory = folder });
		_exit(0);
	}

	g_autofree char *daemon = await_line(path);

	g_assert_true(is_alive(daemon));
	kill(-supervisor, SIGKILL);
	waitpid(supervisor, NULL, 0);
	for (int i = 0; i < 2000 && is_alive(daemon); i++)
		g_usleep(10000);
	g_assert_false(is_alive(daemon));
	g_assert_true(file_remove_tree(folder, NULL));
}

static void *cancel_soon(void *fd)
{
	g_usleep(100000);
	g_assert_cmpint(write(*(int *)fd, "x", 1), ==, 1);
	return NULL;
}

static void test_cancel(void)
{
	const ProcessSpec spec = { .argv = (const char *const[]){ "sleep", "300", NULL } };
	g_autoptr(GError) error = NULL;
	int ends[2];

	g_assert_no_errno(pipe(ends));

	GThread *thread = g_thread_new("cancel", cancel_soon, &ends[1]);

	g_assert_null(process_run(&(Context){ .cancel_fd = ends[0] }, &spec, &error));
	g_assert_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_CANCELLED);
	g_thread_join(thread);
}

static void *echo_often(void *word)
{
	for (int i = 0; i < 25; i++) {
		g_autoptr(ProcessResult) result = run_shell("cat", (ProcessSpec){ .input = word });

		g_assert_cmpstr(result->out, ==, word);
	}
	return NULL;
}

static void test_threads(void)
{
	char *words[] = { "one", "two", "three", "four" };
	GThread *threads[G_N_ELEMENTS(words)];

	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		threads[i] = g_thread_new(words[i], echo_often, words[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		g_thread_join(threads[i]);
}

/* Run as a program of its own, inside the namespace. */
static int print_network(void)
{
	g_print("%s %u", network_is_isolated() ? "isolated" : "open", geteuid());
	return 0;
}

static void test_private_network(void)
{
	g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *expected = g_strdup_printf("isolated %u", geteuid());
	const ProcessSpec spec = { .argv = (const char *const[]){ self, "print-network", NULL },
				   .private_network = TRUE };
	g_autoptr(GError) error = NULL;
	g_autoptr(ProcessResult) result = process_run(&context, &spec, &error);

	if (g_error_matches(error, LASTGOOD_ERROR, LASTGOOD_ERROR_UNAVAILABLE)) {
		g_test_skip(error->message);
		return;
	}
	g_assert_no_error(error);
	g_assert_cmpstr(result->out, ==, expected);
}

static gboolean allows_user_namespaces(void)
{
	const char *as_root = "setpriv --reuid " G_STRINGIFY(NOBODY) " unshare -r --net true";
	g_autoptr(ProcessResult) result =
		run_shell(geteuid() == 0 ? as_root : "unshare -r --net true", (ProcessSpec){ 0 });

	return result->exit_status == 0;
}

/* Root needs no user namespace, so it tries that way as another user. */
static void test_private_network_without_privileges(void)
{
	if (!g_test_subprocess()) {
		if (!allows_user_namespaces()) {
			g_test_skip("this machine lets no ordinary user make a user namespace");
			return;
		}
		g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
		g_test_trap_assert_passed();
		return;
	}
	if (geteuid() == 0) {
		g_assert_no_errno(setgid(NOBODY));
		g_assert_no_errno(setuid(NOBODY));
		prctl(PR_SET_DUMPABLE, 1); /* as after an exec */
	}

	const ProcessSpec spec = { .directory = "/", .private_network = TRUE };
	g_autoptr(ProcessResult) result = run_shell("id -u; tail -n +2 /proc/net/route", spec);
	g_autofree char *same_user_and_no_route = g_strdup_printf("%u\n", geteuid());

	g_assert_cmpstr(result->out, ==, same_user_and_no_route);
}

int main(int argc, char **argv)
{
	sigset_t blocked;

	if (g_strcmp0(argv[1], "print-network") == 0)
		return print_network();

	/* What a child must not inherit. */
	sigemptyset(&blocked);
	sigaddset(&blocked, SIGTERM);
	sigprocmask(SIG_BLOCK, &blocked, NULL);
	signal(SIGHUP, SIG_IGN);
	g_assert_no_errno(open("/dev/null", O_RDONLY));

	g_test_init(&argc, &argv, NULL);
	for (size_t i = 0; i < G_N_ELEMENTS(run_cases); i++) {
		g_autofree char *path = g_strconcat("/process/run/", run_cases[i].label, NULL);

		g_test_add_data_func(path, &run_cases[i], test_run);
	}
	g_test_add_func("/process/cannot-start", test_cannot_start);
	g_test_add_func("/process/peak-memory-is-its-own", test_peak_memory_is_its_own);
	g_test_add_func("/process/variables-reach-only-the-program",
			test_variables_reach_only_the_program);
	g_test_add_func("/process/keeper-is-killed", test_keeper_is_killed);
	g_test_add_func("/process/flood", test_flood);
	g_test_add_func("/process/daemon-ends", test_daemon_ends);
	g_test_add_func("/process/daemon-ends-when-we-are-killed",
			test_daemon_ends_when_we_are_killed);
	g_test_add_func("/process/cancel", test_cancel);
	g_test_add_func("/process/threads", test_threads);
	g_test_add_func("/process/private-network", test_private_network);
	if (!HAS_SANITIZER_THREAD)
		g_test_add_func("/process/private-network-without-privileges",
				test_private_network_without_privileges);
	return g_test_run();
}
