#include "workflow/nightly/nightly.h"
#include "base/file.h"
#include "cli/github.h"
#include "cli/sequel_options.h"
#include "report/ci/night_outputs.h"
#include "report/night_report.h"
#include "workflow/history/publish.h"

#define MINUTE 60.0
#define HOUR (60 * MINUTE)
#define DEFAULT_BUDGET HOUR
#define LARGEST_BUDGET (24 * 365 * HOUR)

typedef struct {
	NightlyOptions options;
	UpstreamChoice upstream;
	char *budget;
	char *folder;
	char *junit;
	char *summary;
} NightlyCommand;

static void nightly_command_clear(NightlyCommand *command)
{
	upstream_choice_clear(&command->upstream);
	g_free(command->budget);
	g_free(command->folder);
	g_free(command->junit);
	g_free(command->summary);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NightlyCommand, nightly_command_clear)

static gboolean parse_duration(const char *text, double *seconds)
{
	char *unit;

	if (!g_regex_match_simple("^\\d+(\\.\\d+)?[smh]?\\z", text, G_REGEX_RAW, 0))
		return FALSE;
	*seconds = g_ascii_strtod(text, &unit);
	if (*unit == 'm' || *unit == 'h')
		*seconds *= *unit == 'm' ? MINUTE : HOUR;
	*seconds = MIN(*seconds, LARGEST_BUDGET);
	return TRUE;
}

static void print_night(const Cli *cli, const Night *night)
{
	if (cli->json) {
		cli_print_json(cli, night_to_json(night));
	} else {
		g_autofree char *text = night_to_text(night, cli->colour);

		cli_print(cli, text);
	}
}

/* Tells of the error and clears it, so that one report that cannot be written costs no other. */
static gboolean succeeded(const Cli *cli, gboolean success, GError **error)
{
	if (!success)
		cli_fail(cli, *error);
	g_clear_error(error);
	return success;
}

static gboolean write_reports(const Cli *cli, const NightlyCommand *command, Workspace *workspace,
			      const Night *night)
{
	g_autofree char *junit = night_to_junit(night);
	g_autofree char *markdown = night_to_markdown(night);
	g_autoptr(GError) error = NULL;
	gboolean complete = succeeded(cli, file_write(command->junit, junit, -1, &error), &error);

	complete &= succeeded(cli, file_write(command->summary, markdown, -1, &error), &error);
	complete &= succeeded(cli, github_add_summary(markdown, &error), &error);

	g_autofree char *page = g_build_filename(command->folder, PUBLISHED_PAGE, NULL);
	PageCounts counts;

	if (!succeeded(cli, publish_page(workspace, page, FALSE, &counts, &error), &error))
		return FALSE;
	context_report(cli->context, PROGRESS_EVENT, "The report is in %s", page);
	return complete;
}

/* Gives the exit status. */
static int report_night(const Cli *cli, const NightlyCommand *command, Workspace *workspace,
			const Night *night)
{
	NightVerdict verdict = night_verdict(night);

	print_night(cli, night);

	gboolean reported = write_reports(cli, command, workspace, night);
	if (verdict == NIGHT_REGRESSED)
		return EXIT_UNEXPECTED;
	return verdict == NIGHT_GREEN && reported ? EXIT_OK : EXIT_INFRASTRUCTURE;
}

static void choose_paths(NightlyCommand *command)
{
	if (!command->folder)
		command->folder = g_strdup("reports");
	if (!command->junit)
		command->junit = g_build_filename(command->folder, "junit.xml", NULL);
	if (!command->summary)
		command->summary = g_build_filename(command->folder, "summary.md", NULL);
}

int command_nightly(Cli *cli, char **argv)
{
	g_auto(NightlyCommand) command = { .options.budget = DEFAULT_BUDGET };
	g_autofree char *command_line = command_line_quote(argv);
	const GOptionEntry entries[] = {
		{ "commit", 0, 0, G_OPTION_ARG_NONE, &command.options.commit,
		  "Commit each track's manifest when it has changed", NULL },
		{ "rerun", 0, 0, G_OPTION_ARG_NONE, &command.options.rerun,
		  "Run every case, even if nothing changed since its last run", NULL },
		{ "budget", 0, 0, G_OPTION_ARG_STRING, &command.budget,
		  "Time limit for bisecting, such as 90s, 30m or 2h (default: 1h)", "TIME" },
		UPSTREAM_ENTRIES(&command.upstream),
		{ "output", 'o', 0, G_OPTION_ARG_STRING, &command.folder,
		  "Folder for the reports (default: reports)", "DIR" },
		{ "junit", 0, 0, G_OPTION_ARG_STRING, &command.junit,
		  "JUnit XML (default: DIR/junit.xml)", "FILE" },
		{ "summary", 0, 0, G_OPTION_ARG_STRING, &command.summary,
		  "Markdown summary (default: DIR/summary.md)", "FILE" },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[TRACK...]",
		.summary =
			"Test the newest releases. For each track in manifests/ (a list of\n"
			"requirements; see `lastgood init`), install the newest versions, run\n"
			"the cases, bisect what newly fails, and write the reports.\n"
			"\n"
			"The exit code is 1 after a new regression. It is 4 if nothing could be\n"
			"tested, or after an outage: a failure of something other than the\n"
			"packages, such as the index or a service.",
		.examples = "lastgood nightly\n"
			    "lastgood nightly --commit --budget 2h\n"
			    "lastgood nightly --rerun jax",
		.entries = entries,
		.groups = CLI_FORMAT | CLI_RESOLVE | CLI_RUN,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error) ||
	    !upstream_choice_check(&command.upstream, &error))
		return cli_fail(cli, error);
	if (cli->command || cli->options.requirements)
		return cli_fail_usage(
			cli, argv[0],
			"nightly takes no command and no --with, because its cases and "
			"requirements come from the tracks; set them up with `lastgood init`");
	if (command.budget && !parse_duration(command.budget, &command.options.budget))
		return cli_fail_usage(cli, argv[0], "--budget takes a time such as 30m, not '%s'",
				      command.budget);
	if (command.folder && !*command.folder)
		return cli_fail_usage(cli, argv[0], "-o takes a folder, but its name is empty");
	choose_paths(&command);
	if (!cli_names_file(command.junit) || !cli_names_file(command.summary))
		return cli_fail_usage(cli, argv[0], "--junit and --summary each take a file");
	command.options.tracks = (const char *const *)cli->operands;
	command.options.command = command_line;
	command.options.upstream = command.upstream.wanted ? &command.upstream.request : NULL;

	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	g_autofree char *token = github_stop_commands(cli);
	g_autoptr(Night) night = nightly_run(workspace, &command.options, &error);
	int status = night ? report_night(cli, &command, workspace, night) : cli_fail(cli, error);

	github_resume_commands(cli, token);
	if (night)
		github_annotate(cli, night);
	return status;
}
