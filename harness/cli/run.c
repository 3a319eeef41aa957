#include "cli/cli.h"
#include "formats/archives/bundle_archive.h"
#include "formats/records/case_file.h"
#include "report/grid.h"
#include "workflow/bundle/bundle.h"
#include "workflow/matrix/matrix.h"

typedef struct {
	GStrv environments;
	GStrv tags;
	GStrv targets;
	gboolean boundaries;
} RunOptions;

static void run_options_clear(RunOptions *options)
{
	g_strfreev(options->environments);
	g_strfreev(options->tags);
	g_strfreev(options->targets);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunOptions, run_options_clear)

static gboolean names_bundle(const Cli *cli)
{
	for (char **operand = cli->operands; *operand; operand++) {
		if (bundle_is_archive(*operand))
			return TRUE;
	}
	return FALSE;
}

/* NULL if the arguments go together. */
static const char *find_conflict(const Cli *cli, const RunOptions *options)
{
	if (cli->command && cli->operands[0])
		return "give either cases or a command, not both";
	if (cli->command && (options->tags || options->targets || options->boundaries))
		return "--tag, --target and --boundaries are for cases, not for a command";
	if (names_bundle(cli) && (cli->operands[1] || options->tags || options->targets))
		return "a bundle is replayed alone, without other cases, --tag or --target";
	if (options->boundaries && options->environments)
		return "--boundaries takes its environments from the cases, so leave out --env";
	return NULL;
}

static GPtrArray *choose_cases(const Cli *cli, const RunOptions *options, GError **error)
{
	const CaseFilter filter = {
		.names = (const char *const *)cli->operands,
		.tags = (const char *const *)options->tags,
		.targets = (const char *const *)options->targets,
		.with_boundaries = options->boundaries,
	};

	if (!cli->command)
		return matrix_select_cases(&filter, error);

	GPtrArray *cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);
	g_ptr_array_add(cases, case_from_command((const char *const *)cli->command));
	return cases;
}

static Grid *replay(const Cli *cli, const RunOptions *options, const char *command, GError **error)
{
	const char *const *environments = (const char *const *)options->environments;

	if (names_bundle(cli))
		return bundle_replay(cli->context, &cli->options, cli->operands[0], environments,
				     command, error);

	g_autoptr(GPtrArray) cases = choose_cases(cli, options, error);
	if (!cases)
		return NULL;

	const MatrixRequest request = {
		.kind = options->boundaries ? RUN_BOUNDARIES : RUN_MATRIX,
		.cases = cases,
		.environments = environments,
		.command = command,
	};
	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	return matrix_run(workspace, &request, error);
}

static void print_grid(const Cli *cli, const Grid *grid)
{
	if (cli->json) {
		cli_print_json(cli, grid_to_json(grid));
		return;
	}

	g_autofree char *text = grid_to_text(grid, cli->colour);
	cli_print(cli, text);
}

int command_run(Cli *cli, char **argv)
{
	g_auto(RunOptions) options = { 0 };
	const GOptionEntry entries[] = {
		{ "env", 'e', 0, G_OPTION_ARG_STRING_ARRAY, &options.environments,
		  "Environment to run in (default: the current one); may be repeated", "ENV" },
		{ "tag", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options.tags,
		  "Only cases with this tag; may be repeated", "TAG" },
		{ "target", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options.targets,
		  "Only cases for this target; may be repeated", "TARGET" },
		{ "boundaries", 0, 0, G_OPTION_ARG_NONE, &options.boundaries,
		  "Replay each case's recorded passing and failing environments", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[CASE... | BUNDLE | -- COMMAND...]",
		.summary = "Run cases (default: all of cases/) or a command in one or more\n"
			   "environments, and print a table of the results. A case's twin, the\n"
			   "same script with a workaround, runs too as a control.\n"
			   "\n"
			   "The exit code is 1 after a new failure or an unexpected pass, or if\n"
			   "nothing could be tested.",
		.examples = "lastgood run\n"
			    "lastgood run --env kaggle-2020-05 --env kaggle-2021-02 cutout\n"
			    "lastgood run --env .venv --tag jax 'scan-*'\n"
			    "lastgood run --env 2024-06-01 --with jax -- python train.py\n"
			    "lastgood run --boundaries\n"
			    "lastgood run bisection-3.tar.gz",
		.entries = entries,
		.groups = CLI_FORMAT | CLI_RESOLVE | CLI_LOCK | CLI_RUN,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);

	const char *conflict = find_conflict(cli, &options);
	if (conflict)
		return cli_fail_usage(cli, argv[0], "%s", conflict);

	g_autofree char *command = command_line_quote(argv);
	g_autoptr(Grid) grid = replay(cli, &options, command, &error);

	if (!grid)
		return cli_fail(cli, error);
	print_grid(cli, grid);
	return grid_is_as_expected(grid) ? EXIT_OK : EXIT_UNEXPECTED;
}
