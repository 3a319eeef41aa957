#include "cli/cli.h"

#include "base/error.h"
#include "run/activation.h"
#include "run/variables.h"
#include "workflow/environment/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static const CliUsage usage = {
	.operands = "ENV [-- COMMAND...]",
	.summary = "Open a shell in an environment, or run one command there.\n"
		   "\n"
		   "lastgood builds a copy of the environment in its cache. trial:N is\n"
		   "environment number N of the latest bisection.",
	.examples = "lastgood shell trial:7\n"
		    "lastgood shell 2024-01-15 --with jax -- python repro.py\n",
	.groups = CLI_RESOLVE | CLI_LOCK,
};

static Manifest *prepare(Workspace *workspace, const char *argument, GError **error)
{
	g_autoptr(Environment) environment =
		environment_load(workspace, argument, NULL, NULL, error);

	if (!environment || !environment_prepare(workspace, environment, error))
		return NULL;
	environment_report_notes(workspace, environment);
	return manifest_ref(environment->manifest);
}

/* Becomes the command, which takes over the lease and the terminal. Returns only on failure. */
static void become(const Context *context, const Lease *lease, const Manifest *manifest,
		   char **command, GError **error)
{
	g_auto(GStrv) variables = variables_for_lease(context, lease, manifest);
	sigset_t none;

	if (!activation_apply(context, lease->python, &variables, error))
		return;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	fcntl(lease->lock_fd, F_SETFD, 0);
	g_setenv("PATH", g_environ_getenv(variables, "PATH"), TRUE);
	execvpe(command[0], command, variables);
	error_refuse(error, "cannot run '%s': %s", command[0], g_strerror(errno));
}

int command_shell(Cli *cli, char **argv)
{
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (g_strv_length(cli->operands) != 1)
		return cli_fail_usage(cli, argv[0], "shell takes one environment");

	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	g_autoptr(Manifest) manifest = prepare(workspace, cli->operands[0], &error);
	g_autoptr(Lease) lease = manifest ? pool_lease(workspace->pool, manifest, &error) : NULL;
	if (!lease || !variables_can_activate(lease->python, &error) ||
	    !lease_give_away(lease, &error))
		return cli_fail(cli, error);

	const char *chosen = g_getenv("SHELL");
	char *shell[] = { (char *)(chosen && *chosen ? chosen : "/bin/sh"), NULL };
	if (!cli->command)
		context_report(cli->context, PROGRESS_EVENT,
			       "This shell has %s first on its PATH; `exit` leaves it",
			       cli->operands[0]);
	progress_clear(cli->progress);
	become(cli->context, lease, manifest, cli->command ? cli->command : shell, &error);
	return cli_fail(cli, error);
}
