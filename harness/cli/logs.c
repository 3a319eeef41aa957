#include "cli/cli.h"
#include "workflow/history/history.h"

int command_logs(Cli *cli, char **argv)
{
	g_autofree char *environment = NULL;
	gboolean twin = FALSE;
	const GOptionEntry entries[] = {
		{ "env", 'e', 0, G_OPTION_ARG_STRING, &environment,
		  "Only in the environment or track of this name", "NAME" },
		{ "twin", 0, 0, G_OPTION_ARG_NONE, &twin,
		  "Show the log of the case's twin (working.py)", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[ID] (CASE | trial:N)",
		.summary = "Show what a case printed in a run, a night, or one trial of a\n"
			   "bisection. ID comes from `lastgood list`, such as run:3 (default: the\n"
			   "latest).",
		.examples = "lastgood logs cutout\n"
			    "lastgood logs run:3 cutout --env kaggle-2021-02 --twin\n"
			    "lastgood logs bisection:1 trial:2",
		.entries = entries,
		.groups = CLI_FORMAT,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);

	guint count = g_strv_length(cli->operands);
	if (count < 1 || count > 2 || cli->command || history_is_id(cli->operands[count - 1]))
		return cli_fail_usage(
			cli, argv[0],
			"name a case or trial:N last, as in `lastgood logs bisection:1 trial:2`");

	const LogRequest request = {
		.id = count == 2 ? cli->operands[0] : NULL,
		.subject = cli->operands[count - 1],
		.environment = environment,
		.script = twin ? SCRIPT_TWIN : SCRIPT_FAILING,
	};
	if (environment && g_str_has_prefix(request.subject, TRIAL_PREFIX))
		return cli_fail_usage(cli, argv[0],
				      "a trial is an environment, so leave out --env");

	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	Store *store = history_store(workspace, &error);
	g_autoptr(GPtrArray) logs = store ? history_find_logs(store, &request, &error) : NULL;

	if (!logs)
		return cli_fail(cli, error);
	if (cli->json) {
		cli_print_json(cli, logs_to_json(logs));
	} else {
		g_autofree char *text = logs_to_text(logs, cli->colour);

		cli_print(cli, text);
	}
	return EXIT_OK;
}
