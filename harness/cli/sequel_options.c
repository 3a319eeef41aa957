#include "cli/sequel_options.h"

#include "base/error.h"
#include "workflow/bisect/reopen.h"
#include "workflow/history/history.h"

void upstream_choice_clear(UpstreamChoice *choice)
{
	g_strfreev(choice->request.repositories);
	g_strfreev(choice->request.packages);
}

gboolean upstream_choice_check(const UpstreamChoice *choice, GError **error)
{
	if (!choice->wanted && (choice->request.repositories || choice->request.no_clone))
		return error_refuse(error, "--repository and --no-clone need --upstream");
	return upstream_request_check(&choice->request, error);
}

gboolean cli_read_max_runs(const char *text, guint *count, GError **error)
{
	guint64 number;

	if (!text)
		return TRUE;
	if (!g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT, &number, NULL))
		return error_refuse(error, "--max-runs takes a whole number above 0, not '%s'",
				    text);
	*count = (guint)number;
	return TRUE;
}

static BisectRequest *load_request(const Cli *cli, const char *id, GError **error)
{
	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);

	return reopen_request(workspace, id, error);
}

char *cli_inherit_places(Cli *cli, const char *id)
{
	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	/* The command itself says what is wrong with the ID. */
	g_autoptr(BisectRequest) request = reopen_request(workspace, id, NULL);
	char *stored = request ? history_pip_options(workspace->store, id) : NULL;

	if (!stored)
		return NULL;
	index_options_override(&request->index, &cli->options.index);
	index_options_clear(&cli->options.index);
	cli->options.index = index_options_copy(&request->index);
	return stored;
}

gboolean cli_apply_run_options(Cli *cli, const BisectRequest *request, GError **error)
{
	BuildOptions *options = &cli->options;

	index_options_clear(&options->index);
	g_strfreev(options->shared);
	options->index = index_options_copy(&request->index);
	options->shared = g_strdupv(request->shared);
	options->timeout = request->timeout;
	options->jobs = request->jobs;
	options->without_isolation = request->without_isolation;
	return cli_choose_executor(cli, request->executor, error);
}

gboolean cli_parse_sequel(Cli *cli, const CliUsage *usage, char **argv, GError **error)
{
	BuildOptions *options = &cli->options;

	if (!cli_read(cli, usage, argv, error))
		return FALSE;
	if (g_strv_length(cli->operands) > 1 || cli->command)
		return error_refuse(error,
				    "%s takes at most one bisection, and no script or command; see "
				    "`lastgood %s --help`",
				    argv[0], argv[0]);

	g_autoptr(BisectRequest) request = load_request(cli, cli->operands[0], error);
	const BisectRequest typed = {
		.index = options->index,
		.timeout = options->timeout,
		.jobs = options->jobs,
		.without_isolation = options->without_isolation,
		.shared = options->shared,
		.executor = cli->executor,
	};

	if (!request)
		return FALSE;
	bisect_request_override(request, &typed);
	return cli_apply_run_options(cli, request, error);
}
