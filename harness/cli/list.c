#include "cli/cli.h"
#include "workflow/history/history.h"

#define USUAL_LIMIT 20

/* A list is asked for one more than its limit, which tells whether there are more. */
static void apply_limit(const Cli *cli, GPtrArray *list, guint limit)
{
	if (limit == 0 || list->len <= limit)
		return;
	g_ptr_array_set_size(list, (int)limit);
	context_report(cli->context, PROGRESS_EVENT,
		       "Showing the newest %u; --all lists the rest too", limit);
}

static gboolean list_entries(const Cli *cli, Store *store, guint limit, GError **error)
{
	g_autoptr(GPtrArray) entries =
		store ? history_list(store, limit ? limit + 1 : 0, error) : g_ptr_array_new();

	if (!entries)
		return FALSE;
	apply_limit(cli, entries, limit);
	if (entries->len == 0)
		context_report(cli->context, PROGRESS_WARNING, NO_HISTORY);
	if (cli->json) {
		cli_print_json(cli, entries_to_json(entries));
	} else if (entries->len > 0) {
		g_autofree char *text = entries_to_text(entries, cli->colour);

		cli_print(cli, text);
	}
	return TRUE;
}

static gboolean list_case(const Cli *cli, Store *store, guint limit, GError **error)
{
	g_autofree char *name = NULL;
	g_autoptr(GPtrArray) sightings = history_list_sightings(
		store, cli->operands[0], limit ? limit + 1 : 0, &name, error);

	if (!sightings)
		return FALSE;
	apply_limit(cli, sightings, limit);
	if (cli->json) {
		cli_print_json(cli, sightings_to_json(name, sightings));
	} else {
		g_autofree char *text = sightings_to_text(sightings, cli->colour);

		cli_print(cli, text);
	}
	return TRUE;
}

int command_list(Cli *cli, char **argv)
{
	int most = USUAL_LIMIT;
	gboolean all = FALSE;
	const GOptionEntry entries[] = {
		{ "limit", 'n', 0, G_OPTION_ARG_INT, &most,
		  "How many to list (default: " G_STRINGIFY(USUAL_LIMIT) ")", "N" },
		{ "all", 0, 0, G_OPTION_ARG_NONE, &all, "List all of them", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[CASE|TEST]",
		.summary = "List this folder's runs, nights and bisections, newest first. With a\n"
			   "case or a test, list its results and the versions that changed before\n"
			   "each one.",
		.examples = "lastgood list\n"
			    "lastgood list --all cutout",
		.entries = entries,
		.groups = CLI_FORMAT,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (g_strv_length(cli->operands) > 1 || cli->command)
		return cli_fail_usage(cli, argv[0], "list takes at most one case");
	if (most < 1)
		return cli_fail_usage(cli, argv[0], "--limit takes a number above 0");

	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	gboolean of_case = cli->operands[0] != NULL;
	Store *store = of_case || history_exists() ? history_store(workspace, &error) : NULL;
	guint limit = all ? 0 : (guint)most;

	if (error)
		return cli_fail(cli, error);

	gboolean listed = of_case ? list_case(cli, store, limit, &error)
				  : list_entries(cli, store, limit, &error);
	return listed ? EXIT_OK : cli_fail(cli, error);
}
