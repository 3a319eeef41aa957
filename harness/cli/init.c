#include "workflow/nightly/init.h"

#include "base/json.h"
#include "cli/cli.h"
#include "report/text/style.h"

static void append_next_steps(GString *out, const InitResult *result)
{
	g_string_append(out, "\nNext:\n");
	if (!result->has_track)
		g_string_append(out, "  - No requirements were found. Name the packages to watch:\n"
				     "    lastgood init --with REQUIREMENT\n");
	if (result->track)
		g_string_append_printf(
			out,
			"  - Review the requirements in %s.\n"
			"    Add an upper bound only for releases that you do not want tested.\n",
			result->track);
	if (!result->has_cases)
		g_string_append(out, "  - Save a script that should keep working as a case:\n"
				     "    lastgood case new SCRIPT\n");
	g_string_append(out, "  - Run the first night. Later nights are compared with it:\n"
			     "    lastgood nightly\n");
	if (result->workflow)
		g_string_append_printf(
			out,
			"  - Set the variables listed at the top of this file, then commit it:\n"
			"    %s\n",
			result->workflow);
}

static void print_result(const Cli *cli, const InitResult *result)
{
	g_autoptr(GString) out = g_string_new(NULL);

	if (cli->json) {
		cli_print_json(cli, json_pack("{s:i, s:o, s:o}", "schema", 1, "written",
					      json_from_texts(result->written), "kept",
					      json_from_texts(result->kept)));
		return;
	}
	for (guint i = 0; i < result->written->len; i++)
		style_append(out, cli->colour, STYLE_GOOD, "Wrote %s\n",
			     (char *)result->written->pdata[i]);
	for (guint i = 0; i < result->kept->len; i++)
		style_append(out, cli->colour, STYLE_DIM, "Kept  %s\n",
			     (char *)result->kept->pdata[i]);
	append_next_steps(out, result);
	cli_print(cli, out->str);
}

int command_init(Cli *cli, char **argv)
{
	g_autofree char *ci_name = NULL;
	InitCi ci = INIT_CI_AS_FOUND;
	const GOptionEntry entries[] = {
		{ "with", 0, 0, G_OPTION_ARG_STRING_ARRAY, &cli->options.requirements,
		  "Package to watch (default: the project's); may be repeated", "REQUIREMENT" },
		{ "python", 0, 0, G_OPTION_ARG_STRING, &cli->options.python,
		  "Python version to test (default: the machine's python3)", "VERSION" },
		{ "ci", 0, 0, G_OPTION_ARG_STRING, &ci_name,
		  "CI workflow to write (default: github, unless on GitLab)", "github|none" },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[-- COMMAND...]",
		.summary = "Set this folder up for `lastgood nightly`. This writes a CI workflow\n"
			   "and a track: a list of requirements whose newest releases are tested\n"
			   "each night. Existing files are never overwritten.\n"
			   "\n"
			   "If you give a command, each night runs it in this folder, with the\n"
			   "project and its dev group installed. With pytest, each test gets its\n"
			   "own result.",
		.examples = "lastgood init -- pytest\n"
			    "lastgood init\n"
			    "lastgood init --with 'jax[tpu]' --with flax --python 3.12\n"
			    "lastgood init --ci none",
		.entries = entries,
		.groups = CLI_FORMAT,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (cli->operands[0])
		return cli_fail_usage(
			cli, argv[0],
			"init takes only options, such as --with jax, and a command after '--'");
	if (g_strcmp0(ci_name, "github") == 0)
		ci = INIT_CI_GITHUB;
	else if (g_strcmp0(ci_name, "none") == 0)
		ci = INIT_CI_NONE;
	else if (ci_name)
		return cli_fail_usage(cli, argv[0], "--ci takes github or none, not '%s'", ci_name);

	g_autoptr(InitResult) result = init_project(cli->context, &cli->options,
						    (const char *const *)cli->command, ci, &error);
	if (!result)
		return cli_fail(cli, error);
	print_result(cli, result);
	return EXIT_OK;
}
