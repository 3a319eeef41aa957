#include "base/error.h"
#include "cli/sequel_options.h"
#include "report/json/sequels.h"
#include "report/text/sequels.h"

static const char summary[] =
	"Find the commit and the lines behind the release that a bisection\n"
	"blames (default: the latest bisection). lastgood clones the package's\n"
	"repository into its cache, and tests each commit by copying its files\n"
	"over the installed wheel. Nothing is compiled, so a change in compiled\n"
	"code gives only a range of commits.";

static const char examples[] = "lastgood upstream\n"
			       "lastgood upstream bisection:3 --repository jax=../jax\n"
			       "lastgood upstream --no-clone";

static int print_result(const Cli *cli, const Bisection *result)
{
	g_autoptr(GPtrArray) upstreams = bisection_list_upstreams(result);
	g_autofree char *text = upstreams_to_text(result, cli->colour);
	gboolean tells_more = FALSE;

	if (cli->json)
		cli_print_json(cli, json_pack("{s:i, s:I, s:o, s:o}", "schema", 1, "bisection",
					      (json_int_t)result->id, "target",
					      json_text(result->target), "changes",
					      upstreams_to_json(upstreams)));
	else
		cli_print(cli, text);
	for (guint i = 0; i < upstreams->len; i++)
		tells_more |= upstream_is_answer(upstreams->pdata[i]);
	return tells_more ? EXIT_OK : EXIT_NO_CAUSE;
}

int command_upstream(Cli *cli, char **argv)
{
	g_auto(UpstreamChoice) choice = { .wanted = TRUE, .request.strict = TRUE };
	UpstreamRequest *request = &choice.request;
	g_autofree char *max_runs = NULL;
	const GOptionEntry entries[] = {
		REPOSITORY_ENTRIES(&choice),
		{ "package", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request->packages,
		  "Search only this package; may be repeated", "NAME" },
		{ "max-runs", 0, 0, G_OPTION_ARG_STRING, &max_runs,
		  "Stop after this many runs for a package (default: 500)", "N" },
		{ "resume", 0, 0, G_OPTION_ARG_NONE, &request->resume,
		  "Continue an earlier search, reusing its runs", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[bisection:N]",
		.summary = summary,
		.examples = examples,
		.entries = entries,
		.groups = CLI_FORMAT | CLI_INDEX | CLI_RUN,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse_sequel(cli, &usage, argv, &error) ||
	    !cli_read_max_runs(max_runs, &request->max_runs, &error) ||
	    !upstream_choice_check(&choice, &error))
		return cli_fail(cli, error);

	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	g_autoptr(Bisection) result = upstream_run(workspace, cli->operands[0], request, &error);

	return result ? print_result(cli, result) : cli_fail_resumable(cli, "upstream", error);
}
