#include "report/text/case.h"
#include "base/spelling.h"
#include "cli/cli.h"
#include "workflow/case/corpus.h"
#include "workflow/case/create.h"
#include "workflow/case/known.h"
#include "workflow/case/record.h"
#include "workflow/case/survey.h"
#include "workflow/matrix/matrix.h"

static int create_case(Cli *cli, char **argv)
{
	g_autofree char *twin = NULL;
	g_autofree char *target = NULL;
	g_autofree char *title = NULL;
	g_autofree char *source = NULL;
	const GOptionEntry entries[] = {
		{ "twin", 0, 0, G_OPTION_ARG_STRING, &twin,
		  "The same script with a workaround, so that it passes", "FILE" },
		{ "target", 0, 0, G_OPTION_ARG_STRING, &target,
		  "What the case runs on (default: cpu)", "TARGET" },
		{ "title", 0, 0, G_OPTION_ARG_STRING, &title,
		  "What goes wrong (default: the script's docstring)", "TEXT" },
		{ "source", 0, 0, G_OPTION_ARG_STRING, &source, "Link to the public bug report",
		  "URL" },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[NAME] SCRIPT | NAME -- COMMAND...",
		.summary = "Save a script that shows a failure, or a command, as the case\n"
			   "cases/NAME. A command runs in the project's folder.",
		.examples =
			"lastgood case new slow_scan.py\n"
			"lastgood case new slow-scan repro.py --twin fixed.py --target xla-cpu\n"
			"lastgood case new unit -- pytest tests/unit",
		.entries = entries,
		.groups = CLI_FORMAT,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);

	guint count = g_strv_length(cli->operands);
	if (cli->command && (count != 1 || !cli->command[0] || twin))
		return cli_fail_usage(
			cli, argv[0],
			"with a command, case new takes a name and no twin: NAME -- COMMAND...");
	if (count < 1 || count > 2)
		return cli_fail_usage(cli, argv[0], "case new takes a name and a script");

	const CaseDraft draft = {
		.name = count == 2 || cli->command ? cli->operands[0] : NULL,
		.script = cli->command ? NULL : cli->operands[count - 1],
		.command = (const char *const *)cli->command,
		.twin = twin,
		.target = target,
		.title = title,
		.source = source,
	};
	g_autoptr(json_t) created = case_create(cli->context, &draft, &error);

	if (!created)
		return cli_fail(cli, error);
	cli_print_result(cli, created, case_created_to_text);
	return EXIT_OK;
}

static int list_cases(Cli *cli, char **argv)
{
	g_auto(GStrv) tags = NULL;
	g_auto(GStrv) targets = NULL;
	gboolean shipped = FALSE;
	const GOptionEntry entries[] = {
		{ "tag", 0, 0, G_OPTION_ARG_STRING_ARRAY, &tags,
		  "Only cases with this tag; may be repeated", "TAG" },
		{ "target", 0, 0, G_OPTION_ARG_STRING_ARRAY, &targets,
		  "Only cases for this target; may be repeated", "TARGET" },
		{ "shipped", 0, 0, G_OPTION_ARG_NONE, &shipped,
		  "List the cases that ship with lastgood instead of cases/", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[CASE...]",
		.summary = "List cases (default: all of cases/). Each is shown with its target,\n"
			   "and with the releases that broke or fixed it (its boundary).",
		.examples = "lastgood case list --shipped 'pallas-*'\n"
			    "lastgood case list --tag jax --target xla-cpu",
		.entries = entries,
		.groups = CLI_FORMAT,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (cli->command)
		return cli_fail_usage(cli, argv[0], "case list takes no command");

	const CaseFilter filter = {
		.names = (const char *const *)cli->operands,
		.tags = (const char *const *)tags,
		.targets = (const char *const *)targets,
		.shipped = shipped,
	};
	g_autoptr(GPtrArray) cases = matrix_select_cases(&filter, &error);
	if (!cases)
		return cli_fail(cli, error);

	g_autoptr(json_t) list = case_survey_list(cases);
	cli_print_result(cli, list, case_list_to_text);
	return EXIT_OK;
}

static int validate_cases(Cli *cli, char **argv)
{
	static const CliUsage usage = {
		.operands = "[CASE...]",
		.summary = "Check the files of cases (default: all of cases/) without running\n"
			   "them. The exit code is 2 if any case is invalid.",
		.examples = "lastgood case check",
		.groups = CLI_FORMAT,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (cli->command)
		return cli_fail_usage(cli, argv[0], "case check takes no command");

	g_autoptr(json_t) validation =
		case_survey_validate((const char *const *)cli->operands, &error);
	if (!validation)
		return cli_fail(cli, error);
	cli_print_result(cli, validation, case_validation_to_text);
	return json_is_true(json_object_get(validation, "valid")) ? EXIT_OK : EXIT_USAGE;
}

static int record_boundary(Cli *cli, char **argv)
{
	static const CliUsage usage = {
		.operands = "[CASE | bisection:N]",
		.summary = "Save the result of a bisection (default: the latest) in its case.\n"
			   "`lastgood run --boundaries` can then replay the last good and the\n"
			   "first bad environment.",
		.examples = "lastgood bisect --good 2025-07-01 --bad 2025-09-01 slow-scan\n"
			    "lastgood case record slow-scan",
		.groups = CLI_FORMAT,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (g_strv_length(cli->operands) > 1 || cli->command)
		return cli_fail_usage(cli, argv[0], "case record takes one case");

	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	g_autoptr(json_t) record = case_record(workspace, cli->operands[0], &error);

	if (!record)
		return cli_fail(cli, error);
	cli_print_result(cli, record, case_record_to_text);
	return EXIT_OK;
}

static int write_pages(Cli *cli, char **argv)
{
	static const CliUsage usage = {
		.operands = "FOLDER",
		.summary = "Write a Markdown page for each framework in cases/, listing which\n"
			   "releases have which known failure. A case's framework is its first\n"
			   "tag.",
		.examples = "lastgood case pages docs/known",
		.groups = CLI_FORMAT,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (g_strv_length(cli->operands) != 1 || !*cli->operands[0] || cli->command)
		return cli_fail_usage(cli, argv[0], "case pages takes the folder to write them in");

	g_autoptr(GPtrArray) cases = corpus_list(&error);
	g_autoptr(json_t) written =
		cases ? known_write_pages(cases, cli->operands[0], &error) : NULL;

	if (!written)
		return cli_fail(cli, error);
	cli_print_result(cli, written, case_pages_to_text);
	return EXIT_OK;
}

static const struct action {
	const char *name;
	int (*run)(Cli *cli, char **argv);
	const char *summary;
} actions[] = {
	{ "new", create_case, "Create a case from a script or a command" },
	{ "list", list_cases, "List the cases, and the releases that broke or fixed them" },
	{ "check", validate_cases, "Check the cases' files for mistakes" },
	{ "record", record_boundary, "Save the result of a bisection in its case" },
	{ "pages", write_pages, "Write Markdown pages of the known failures" },
};

static void print_overview(const Cli *cli)
{
	g_autoptr(GString) text = g_string_new("Usage:\n"
					       "  lastgood case ACTION [OPTION...] [ARGUMENT...]\n"
					       "\n"
					       "Actions:\n");

	for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
		g_string_append_printf(text, "  %-10s%s\n", actions[i].name, actions[i].summary);
	g_string_append(text, "\nExamples:\n"
			      "  lastgood case new slow-scan repro.py --twin workaround.py\n"
			      "  lastgood case list --tag jax\n"
			      "\n"
			      "`lastgood case ACTION --help` tells more about each.\n");
	cli_print(cli, text->str);
}

/* The action sees both words as its name, so that its help and its errors have them. */
static int run_action(Cli *cli, const struct action *action, char **argv)
{
	g_auto(GStrv) arguments = g_strdupv(argv + 1);

	g_free(arguments[0]);
	arguments[0] = g_strconcat(argv[0], " ", action->name, NULL);
	return action->run(cli, arguments);
}

int command_case(Cli *cli, char **argv)
{
	const char *names[G_N_ELEMENTS(actions) + 1] = { NULL };

	if (!argv[1] || g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h")) {
		print_overview(cli);
		return argv[1] ? EXIT_OK : EXIT_USAGE;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
		if (g_str_equal(argv[1], actions[i].name))
			return run_action(cli, &actions[i], argv);
		names[i] = actions[i].name;
	}

	g_autofree char *advice = spelling_advice(argv[1], names);
	return cli_fail_usage(cli, argv[0], "'%s' is not an action; %s", argv[1], advice);
}
