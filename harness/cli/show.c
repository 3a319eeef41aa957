#include "cli/cli.h"
#include "report/ci/night_outputs.h"
#include "report/grid.h"
#include "report/json/bisection.h"
#include "report/night_report.h"
#include "report/text/bisection.h"
#include "store/grid.h"
#include "workflow/history/history.h"

typedef struct {
	gboolean markdown;
	gboolean trials;
} ShowOptions;

/* Takes the text, which is NULL after an error. */
static gboolean print_text(const Cli *cli, char *text)
{
	g_autofree char *taken = text;

	if (taken)
		cli_print(cli, taken);
	return taken != NULL;
}

static gboolean show_run(const Cli *cli, Store *store, const Entry *entry, GError **error)
{
	g_autoptr(Grid) grid = store_load_grid(store, entry->number, error);

	if (!grid)
		return FALSE;
	if (!entry->finished)
		context_report(cli->context, PROGRESS_WARNING,
			       "this %s has not finished; these are its results so far",
			       entry_kind_name(entry->kind));
	if (!cli->json)
		return print_text(cli, grid_to_text(grid, cli->colour));
	cli_print_json(cli, grid_to_json(grid));
	return TRUE;
}

static gboolean show_night(const Cli *cli, const ShowOptions *options, Store *store,
			   const Entry *entry, GError **error)
{
	g_autoptr(Night) night = history_load_night(store, entry->number, error);

	if (!night)
		return FALSE;
	if (options->markdown)
		return print_text(cli, night_to_markdown(night));
	if (!cli->json)
		return print_text(cli, night_to_text(night, cli->colour));
	cli_print_json(cli, night_to_json(night));
	return TRUE;
}

static gboolean show_bisection(const Cli *cli, const ShowOptions *options, Store *store,
			       const Entry *entry, GError **error)
{
	if (options->markdown)
		return print_text(cli, history_bug_report(store, entry, error));

	g_autoptr(Bisection) bisection = history_load_bisection(store, entry, error);
	if (!bisection)
		return FALSE;
	if (!cli->json)
		return print_text(cli, options->trials ? trials_to_text(bisection, cli->colour)
						       : bisection_to_text(bisection, cli->colour));
	cli_print_json(cli, bisection_to_json(bisection));
	return TRUE;
}

/* NULL if the options suit the entry. */
static const char *find_conflict(const ShowOptions *options, const Entry *entry)
{
	if (options->trials && options->markdown)
		return "--trials does not work with --format markdown";
	if (options->trials && entry->kind != ENTRY_BISECTION)
		return "only a bisection has trials";
	if (options->markdown && entry->kind == ENTRY_RUN)
		return "only a night or a bisection can be shown as Markdown";
	return NULL;
}

static gboolean show(const Cli *cli, const ShowOptions *options, Store *store, const Entry *entry,
		     GError **error)
{
	if (entry->kind == ENTRY_BISECTION)
		return show_bisection(cli, options, store, entry, error);
	if (entry->verdict || options->markdown)
		return show_night(cli, options, store, entry, error);
	return show_run(cli, store, entry, error);
}

int command_show(Cli *cli, char **argv)
{
	g_autofree char *format = NULL;
	ShowOptions options = { 0 };
	const GOptionEntry entries[] = {
		{ "trials", 0, 0, G_OPTION_ARG_NONE, &options.trials,
		  "List each run that a bisection made", NULL },
		{ "format", 0, 0, G_OPTION_ARG_STRING, &format, "How to print the result",
		  "text|json|markdown" },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[ID]",
		.summary = "Show a run, a night or a bisection again. ID comes from\n"
			   "`lastgood list` (default: the latest).\n"
			   "\n"
			   "With --format markdown, a bisection becomes a bug report for the\n"
			   "package that it blames, and a night becomes a summary.",
		.examples = "lastgood show night\n"
			    "lastgood show bisection:1 --trials\n"
			    "lastgood show bisection --format markdown",
		.entries = entries,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (g_strv_length(cli->operands) > 1 || cli->command)
		return cli_fail_usage(cli, argv[0], "show takes at most one ID");
	cli->json = g_strcmp0(format, "json") == 0;
	options.markdown = g_strcmp0(format, "markdown") == 0;
	if (format && !cli->json && !options.markdown && strcmp(format, "text") != 0)
		return cli_fail_usage(cli, argv[0],
				      "--format takes text, json or markdown, not '%s'", format);

	const char *latest = options.trials ? entry_kind_name(ENTRY_BISECTION) : NULL;
	const char *id = cli->operands[0] ? cli->operands[0] : latest;
	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	Store *store = history_store(workspace, &error);
	g_autoptr(Entry) entry = store ? history_find(store, id, &error) : NULL;

	if (!entry)
		return cli_fail(cli, error);

	const char *conflict = find_conflict(&options, entry);
	if (conflict)
		return cli_fail_usage(cli, argv[0], "%s", conflict);
	return show(cli, &options, store, entry, &error) ? EXIT_OK : cli_fail(cli, error);
}
