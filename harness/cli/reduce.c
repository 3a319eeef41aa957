#include "workflow/reduce/reduce.h"
#include "base/error.h"
#include "cli/sequel_options.h"
#include "report/json/sequels.h"
#include "report/text/sequels.h"
#include "report/text/style.h"

static const char summary[] =
	"Shrink the script, notebook or pytest test of a bisection (default:\n"
	"the latest) to a minimal case. The result still passes with the good\n"
	"release, and fails in the same way with the bad one. Ctrl-C stops\n"
	"early and keeps the smallest version so far.";

static const char examples[] = "lastgood reduce -o cases/lost-rows\n"
			       "lastgood reduce bisection:3 --cause 2 --max-runs 60 -o small";

static void print_result(const Cli *cli, const Bisection *result, const Reduction *reduction)
{
	if (cli->json) {
		json_t *json =
			json_pack("{s:i, s:I, s:o}", "schema", 1, "bisection",
				  (json_int_t)result->id, "target", json_text(result->target));

		json_object_update_new(json, reduction_to_json(reduction));
		cli_print_json(cli, json);
		return;
	}

	g_autoptr(GString) out = g_string_new("\n");
	g_autofree char *folder =
		g_strconcat(strchr(reduction->folder, '/') ? "" : "./", reduction->folder, NULL);
	g_autofree char *replay =
		command_line_quote((char *[]){ "run", "--boundaries", folder, NULL });

	reduction_append(out, cli->colour, reduction);
	style_append(out, cli->colour, STYLE_PLAIN,
		     "`%s` replays it, and `lastgood show bisection:%" G_GINT64_FORMAT
		     " --format markdown` prints a bug report that includes it.\n"
		     "Target: %s (%s)\n",
		     replay, result->id, result->target, result->target_title);
	cli_print(cli, out->str);
}

static gboolean read_request(ReduceRequest *request, const char *cause, const char *max_runs,
			     GError **error)
{
	guint64 number = 1;

	if (!request->folder || !*request->folder)
		return error_refuse(error, "name the folder for the case with -o; see `lastgood "
					   "reduce --help`");
	if (cause && !g_ascii_string_to_unsigned(cause, 10, 1, G_MAXINT, &number, NULL))
		return error_refuse(error,
				    "--cause takes the number of a cause, starting at 1, not '%s'",
				    cause);
	request->cause = (guint)number;
	return cli_read_max_runs(max_runs, &request->max_runs, error);
}

int command_reduce(Cli *cli, char **argv)
{
	ReduceRequest request = { .max_runs = REDUCE_DEFAULT_RUNS };
	g_autofree char *folder = NULL;
	g_autofree char *cause = NULL;
	g_autofree char *max_runs = NULL;
	const GOptionEntry entries[] = {
		{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &folder,
		  "New folder to write the minimal case into", "FOLDER" },
		{ "cause", 0, 0, G_OPTION_ARG_STRING, &cause,
		  "Which cause to reproduce, if several (default: 1)", "K" },
		{ "max-runs", 0, 0, G_OPTION_ARG_STRING, &max_runs,
		  "Stop after this many runs (default: 200)", "N" },
		{ "without-view", 0, 0, G_OPTION_ARG_NONE, &request.without_view,
		  "Run even where your files cannot be protected from the script", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[bisection:N] -o FOLDER",
		.summary = summary,
		.examples = examples,
		.entries = entries,
		.groups = CLI_FORMAT | CLI_INDEX | CLI_RUN,
	};
	g_autoptr(GError) error = NULL;
	gboolean interrupted = FALSE;

	if (!cli_parse_sequel(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	request.id = cli->operands[0];
	request.folder = folder;
	if (!read_request(&request, cause, max_runs, &error))
		return cli_fail(cli, error);

	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	g_autoptr(Bisection) result = reduce_run(workspace, &request, &interrupted, &error);

	if (!result)
		return cli_fail(cli, error);
	print_result(cli, result,
		     ((const Cause *)result->causes->pdata[request.cause - 1])->reduction);
	return interrupted ? EXIT_INTERRUPTED : EXIT_OK;
}
