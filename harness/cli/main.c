#include "base/spelling.h"
#include "cli/cli.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <malloc.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define VERSION "0.1.0"

typedef struct {
	const char *name;
	int (*run)(Cli *cli, char **argv);
	const char *summary;
} Command;

static const Command commands[] = {
	{ "snapshot", command_snapshot,
	  "Save an environment's exact versions in a manifest (JSON)" },
	{ "diff", command_diff, "Show what differs between two environments" },
	{ "run", command_run, "Run cases or a command in one or more environments" },
	{ "bisect", command_bisect, "Find the release that broke your script or tests" },
	{ "upstream", command_upstream,
	  "After a bisection, find the commit and the lines behind it" },
	{ "reduce", command_reduce, "After a bisection, shrink the script to a minimal case" },
	{ "pin", command_pin, "Write the pin that a bisection found into your requirements" },
	{ "check", command_check, "Look up known failures by environment or by error log" },
	{ "case", command_case, "Create, list and check cases (saved scripts or commands)" },
	{ "shell", command_shell, "Open a shell in an environment" },
	{ "init", command_init, "Set this folder up for nightly runs in CI" },
	{ "nightly", command_nightly, "Try the newest releases, and bisect what newly fails" },
	{ "list", command_list, "List past runs, nights and bisections" },
	{ "show", command_show, "Show a past result again, or as a bug report" },
	{ "logs", command_logs, "Show what a case printed" },
	{ "report", command_report, "Write the results as an HTML page" },
	{ "export", command_export,
	  "Write an environment as a file that pip, uv or conda installs" },
	{ "restore", command_restore, "Install an environment into a new folder" },
	{ "bundle", command_bundle, "Pack a bisection into an archive that others can replay" },
	{ "gc", command_gc, "Shrink the cache to its limit" },
	{ "doctor", command_doctor, "Say what is missing on this machine, and how to get it" },
	{ "worker", command_worker, "Internal: run jobs for --remote and --executor slurm" },
};

static const char introduction[] = "It worked last month; which version change broke it?\n"
				   "\n"
				   "Usage:\n"
				   "  lastgood COMMAND [OPTION...] [ARGUMENT...]\n"
				   "  lastgood --version\n"
				   "\n"
				   "Commands:\n";

static const char examples[] =
	"\n"
	"ENV is an environment: a venv, `pip freeze` output, a lock file, a manifest or its\n"
	"name in manifests/, a file in git (REV:PATH), or a date such as 2024-01-15.\n"
	"CASE is what to run: a script, a notebook, or a case's folder or name in cases/.\n"
	"\n"
	"Examples:\n"
	"  lastgood snapshot -o good.json\n"
	"  lastgood diff good.json .venv\n"
	"  lastgood bisect --good good.json --bad .venv -- python train.py\n"
	"  lastgood bisect --good 2024-01-15 --bad 2024-06-01 --with jax repro.py\n"
	"\n"
	"`lastgood COMMAND --help` tells more about each.\n";

static void print_overview(const Cli *cli)
{
	g_autoptr(GString) text = g_string_new(introduction);

	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		g_string_append_printf(text, "  %-10s%s\n", commands[i].name, commands[i].summary);
	g_string_append(text, examples);
	cli_print(cli, text->str);
}

static int run_command(Cli *cli, char **argv)
{
	const char *names[G_N_ELEMENTS(commands) + 1] = { NULL };

	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		if (strcmp(argv[0], commands[i].name) == 0)
			return commands[i].run(cli, argv);
		names[i] = commands[i].name;
	}

	const char *nearest = spelling_suggest(argv[0], names);
	g_autoptr(GString) message = g_string_new(NULL);

	g_string_printf(message, "'%s' is not a command; ", argv[0]);
	if (nearest)
		g_string_append_printf(message, "did you mean '%s'?", nearest);
	else
		g_string_append(message, "see `lastgood --help`");
	progress_error(cli->progress, message->str);
	return EXIT_USAGE;
}

static int dispatch(Cli *cli, char **argv)
{
	static const char *const help_words[] = { "help", "--help", "-h", NULL };

	if (!argv[0]) {
		print_overview(cli);
		return EXIT_USAGE;
	}
	if (strcmp(argv[0], "--version") == 0) {
		cli_print(cli, "lastgood " VERSION "\n");
		return EXIT_OK;
	}
	if (!g_strv_contains(help_words, argv[0]))
		return run_command(cli, argv);
	if (!argv[1] || g_strv_contains(help_words, argv[1])) {
		print_overview(cli);
		return EXIT_OK;
	}
	/* The second word may be an action, as in `help case new`. */
	if (argv[2] && argv[2][0] != '-')
		return run_command(cli, (char *[]){ argv[1], argv[2], "--help", NULL });
	return run_command(cli, (char *[]){ argv[1], "--help", NULL });
}

/* If one is closed, the next file that we open would take its place and receive our output. */
static void occupy_standard_streams(void)
{
	int fd;

	do
		fd = open("/dev/null", O_RDONLY);
	while (fd >= 0 && fd <= STDERR_FILENO);
	if (fd >= 0)
		close(fd);
}

/*
 * Gives a descriptor that becomes readable when the user wants to stop, or -1. Called before any
 * thread starts, so that all of them inherit the mask.
 */
static int watch_signals(void)
{
	struct sigaction hangup;
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* nohup */
		sigaddset(&signals, SIGHUP);

	int fd = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
	if (fd < 0)
		return -1;

	/* A closed pipe then fails the write, and we still end our children and tidy up. */
	sigaddset(&signals, SIGPIPE);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	return fd;
}

/* We may have been lent these to make network namespaces. What we start must not inherit them. */
static void withhold_capabilities(void)
{
	prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_LOWER, (long)CAP_SYS_ADMIN, 0L, 0L);
	prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_LOWER, (long)CAP_NET_ADMIN, 0L, 0L);
}

static char *find_cache(void)
{
	const char *chosen = g_getenv("LASTGOOD_CACHE");
	g_autofree char *usual = g_build_filename(g_get_user_cache_dir(), "lastgood", NULL);

	return g_canonicalize_filename(chosen && *chosen ? chosen : usual, NULL);
}

int main(int argc, char **argv)
{
	Progress progress;

	/* Jobs move between threads, and a heap for each would keep all that it ever held. */
	mallopt(M_ARENA_MAX, 1);
	occupy_standard_streams();
	withhold_capabilities();
	progress_init(&progress);

	int cancel_fd = watch_signals();
	g_autofree char *cache_dir = find_cache();
	const Context context = {
		.cache_dir = cache_dir,
		.cancel_fd = cancel_fd,
		.progress = progress_show,
		.progress_data = &progress,
	};
	Cli cli = {
		.context = &context,
		.progress = &progress,
		.colour = progress_wants_colour(STDOUT_FILENO),
	};
	int status = dispatch(&cli, argc > 0 ? argv + 1 : argv);

	cli_clear(&cli);
	status = cli_finish(&cli, status);
	progress_end(&progress);
	return status;
}
