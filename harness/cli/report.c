#include "base/json.h"
#include "cli/cli.h"
#include "workflow/history/history.h"
#include "workflow/history/publish.h"

static void print_result(const Cli *cli, const char *path, PageCounts counts)
{
	if (cli->json) {
		cli_print_json(cli, json_pack("{s:i, s:o, s:i, s:i}", "schema", 1, "path",
					      json_text(path), "runs", (int)counts.runs,
					      "bisections", (int)counts.bisections));
		return;
	}

	g_autofree char *line = g_strconcat(path, "\n", NULL);
	cli_print(cli, line);
}

int command_report(Cli *cli, char **argv)
{
	g_autofree char *folder = NULL;
	g_autofree char *single = NULL;
	const GOptionEntry entries[] = {
		{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &folder,
		  "Folder for index.html (default: reports)", "DIR" },
		{ "single", 0, 0, G_OPTION_ARG_FILENAME, &single,
		  "Write one file that needs no other, to attach to an issue", "FILE" },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.summary =
			"Write every night, run and bisection as an HTML report, which needs no\n"
			"server and no network.",
		.examples = "lastgood report\n"
			    "lastgood report -o public\n"
			    "lastgood report --single report.html",
		.entries = entries,
		.groups = CLI_FORMAT,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (cli->operands[0] || cli->command)
		return cli_fail_usage(cli, argv[0], "report takes only options, such as -o DIR");
	if (folder && single)
		return cli_fail_usage(cli, argv[0], "--single names the file, so leave out -o");
	if ((folder && !*folder) || (single && !*single))
		return cli_fail_usage(cli, argv[0], "the name to write to is empty");
	if (single && !cli_names_file(single))
		return cli_fail_usage(cli, argv[0], "--single takes a file; -o takes a folder");

	g_autofree char *path =
		single ? g_strdup(single)
		       : g_build_filename(folder ? folder : "reports", PUBLISHED_PAGE, NULL);
	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	PageCounts counts;

	if (!publish_page(workspace, path, single != NULL, &counts, &error))
		return cli_fail(cli, error);
	if (counts.runs + counts.bisections == 0)
		context_report(cli->context, PROGRESS_WARNING, NO_HISTORY);
	print_result(cli, path, counts);
	return EXIT_OK;
}
