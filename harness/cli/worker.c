#include "executors/worker.h"

#include "cli/cli.h"
#include "formats/records/index_options_json.h"
#include "workflow/remote/questions.h"

int command_worker(Cli *cli, char **argv)
{
	gboolean serves = FALSE;
	const GOptionEntry entries[] = {
		{ "serve", 0, 0, G_OPTION_ARG_NONE, &serves,
		  "Take jobs from standard input instead, for --remote", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "JOB RESULT",
		.summary = "Internal: run a job file on this machine, and write its result file.\n"
			   "`--executor slurm` starts this command on the nodes. The exit code is\n"
			   "0 once the result is written, whether or not the case passed.",
		.examples = "lastgood worker 1.job.json 1.result.json\n",
		.entries = entries,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (serves) {
		questions_serve(cli->context);
		return EXIT_OK;
	}
	if (g_strv_length(cli->operands) != 2 || cli->command)
		return cli_fail_usage(cli, "worker", "name a job file and a result file");

	const char *index_text = g_getenv(WORKER_INDEX_VARIABLE);
	g_autoptr(json_t) index_json = index_text ? json_loads(index_text, 0, NULL) : NULL;
	g_auto(IndexOptions) index = index_options_from_json(index_json);

	/* It may hold a password, which the case must not inherit. */
	g_unsetenv(WORKER_INDEX_VARIABLE);

	if (!worker_run(cli->context, &index, cli->operands[0], cli->operands[1], &error))
		return cli_fail(cli, error);
	return EXIT_OK;
}
