#include "cli/cli.h"

#include "report/json/diff.h"
#include "report/text/diff.h"
#include "resolve/pip/metadata.h"
#include "workflow/environment/environment.h"

static Environment *load(Workspace *workspace, const char *argument, gboolean ask, GError **error)
{
	g_autoptr(Environment) environment =
		environment_load(workspace, argument, NULL, NULL, error);

	if (!environment || !ask)
		return g_steal_pointer(&environment);

	g_autoptr(Manifest) recorded = environment->manifest;
	environment->manifest = metadata_ask_requirements(workspace->tools, recorded, error);
	return environment->manifest ? g_steal_pointer(&environment) : NULL;
}

int command_diff(Cli *cli, char **argv)
{
	gboolean ask = FALSE;
	const GOptionEntry entries[] = {
		{ "requirements", 0, 0, G_OPTION_ARG_NONE, &ask,
		  "Look up dependencies in the index, and show unmet ones", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "ENV ENV",
		.summary =
			"Show what differs between two environments. The changes most likely to\n"
			"break something come first.",
		.examples =
			"lastgood diff good.json .venv\n"
			"lastgood diff --requirements HEAD~10:requirements.txt requirements.txt\n"
			"lastgood diff 2024-01-15 2024-06-01 --with jax\n",
		.entries = entries,
		.groups = CLI_FORMAT | CLI_RESOLVE | CLI_LOCK,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (g_strv_length(cli->operands) != 2 || cli->command)
		return cli_fail_usage(cli, argv[0], "diff takes two environments");

	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	g_autoptr(Environment) from = load(workspace, cli->operands[0], ask, &error);
	g_autoptr(Environment) to = from ? load(workspace, cli->operands[1], ask, &error) : NULL;
	if (!to)
		return cli_fail(cli, error);

	g_autoptr(Comparison) comparison = comparison_new(from->manifest, to->manifest);
	comparison->asked = ask;
	environment_report_notes(workspace, from);
	environment_report_notes(workspace, to);
	if (cli->json) {
		cli_print_json(cli, diff_to_json(comparison));
	} else {
		const char *const labels[] = { from->label, to->label };
		g_autofree char *text = diff_to_text(comparison, labels, cli->colour);

		cli_print(cli, text);
	}
	return EXIT_OK;
}
