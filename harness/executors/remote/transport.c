#include "executors/remote/transport.h"

#include "base/error.h"
#include "base/file.h"
#include "base/secrets.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define SECONDS_TO_OBEY 5
#define RECHECK_INTERVAL (10 * G_TIME_SPAN_MILLISECOND)
#define QUOTED_SIZE 2000
#define QUOTED_LINES 3

struct Transport {
	GPid pid;
	int errors; /* a file in memory */
};

gboolean transport_check(const char *command, GError **error)
{
	if (g_shell_parse_argv(command, NULL, NULL, NULL))
		return TRUE;
	return error_refuse(error, "--remote takes a command with its quotes closed, such as "
				   "'ssh tpu-vm'");
}

/* The name is one that Kubernetes and Docker take. */
static GStrv make_argv(const char *command)
{
	g_autofree char *id =
		g_strdup_printf("lastgood-%08x%04x", g_random_int(), g_random_int() >> 16);
	g_autoptr(GString) line = g_string_new(command);
	GStrv argv = NULL;

	g_string_replace(line, "{id}", id, 0);
	g_string_append(line, "\nsh");
	g_shell_parse_argv(line->str, NULL, &argv, NULL);
	for (char **word = argv; *word; word++) {
		g_autofree char *typed = *word;

		*word = path_expand_home(typed);
	}
	return argv;
}

/*
 * It stays in our process group, so that ssh can ask for a password. But Ctrl-C is ours to act on,
 * or kubectl would die before it has removed its pod.
 */
static void prepare_child(G_GNUC_UNUSED void *data)
{
	sigset_t none;

	signal(SIGINT, SIG_IGN);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

Transport *transport_start(const char *command, int *from, int *to, GError **error)
{
	if (!transport_check(command, error))
		return NULL;

	g_auto(GStrv) argv = make_argv(command);
	g_autoptr(GError) cause = NULL;
	int errors = memfd_create("errors", MFD_CLOEXEC);
	GPid pid;

	if (g_spawn_async_with_pipes_and_fds(NULL, (const char *const *)argv, NULL,
					     G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
						     G_SPAWN_CLOEXEC_PIPES,
					     prepare_child, NULL, -1, -1, errors, NULL, NULL, 0,
					     &pid, to, from, NULL, &cause))
		return g_memdup2(&(Transport){ pid, errors }, sizeof(Transport));
	close(errors);
	if (g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
		error_refuse(error, "--remote: there is no program '%s' here", argv[0]);
	else
		error_infrastructure(error, "--remote: %s", cause->message);
	return NULL;
}

static gboolean await_exit(const Transport *transport, int seconds, int *wait_status)
{
	gint64 deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;

	while (waitpid(transport->pid, wait_status, WNOHANG) == 0) {
		if (g_get_monotonic_time() >= deadline)
			return FALSE;
		g_usleep(RECHECK_INTERVAL);
	}
	return TRUE;
}

/* gcloud and the user's own scripts start an ssh, which a dead network would keep for long. */
static void signal_family(pid_t pid, int number)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/children", pid, pid);
	g_autofree char *text = NULL;
	g_auto(GStrv) children =
		g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", " ", -1);

	for (char **child = children; *child && **child; child++)
		signal_family((pid_t)g_ascii_strtoll(*child, NULL, 10), number);
	kill(pid, number);
}

static char *quote_errors(int errors)
{
	char tail[QUOTED_SIZE + 1] = { 0 };
	off_t start = MAX(lseek(errors, 0, SEEK_END) - QUOTED_SIZE, 0);
	g_autofree char *text =
		g_utf8_make_valid(pread(errors, tail, QUOTED_SIZE, start) > 0 ? tail : "", -1);
	g_auto(GStrv) lines = g_regex_split_simple("\\s*\\n\\s*", g_strstrip(text), 0, 0);
	guint count = g_strv_length(lines);
	g_autofree char *last = g_strjoinv("; ", lines + count - MIN(count, QUOTED_LINES));

	return secrets_hide(last);
}

char *transport_end(Transport *transport, int seconds, int *status)
{
	g_autofree Transport *owned = transport;
	int wait_status = 0;
	gboolean by_itself = await_exit(owned, seconds, &wait_status);

	*status = by_itself && WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : -1;
	if (!by_itself)
		signal_family(owned->pid, SIGTERM);
	if (!by_itself && !await_exit(owned, SECONDS_TO_OBEY, &wait_status)) {
		signal_family(owned->pid, SIGKILL);
		TEMP_FAILURE_RETRY(waitpid(owned->pid, NULL, 0));
	}

	char *words = quote_errors(owned->errors);

	close(owned->errors);
	return words;
}
