#include "workflow/doctor.h"

#include "cli/cli.h"
#include "report/text/doctor.h"

int command_doctor(Cli *cli, char **argv)
{
	g_auto(GStrv) commands = NULL;
	const GOptionEntry entries[] = {
		{ "remote", 0, 0, G_OPTION_ARG_STRING_ARRAY, &commands,
		  "Check another machine, such as 'ssh tpu-vm'; may be repeated", "COMMAND" },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.summary = "Say what is missing on this machine, and how to get it. Nothing is\n"
			   "installed. The exit code is 4 if environments cannot be built.",
		.examples = "lastgood doctor\n"
			    "lastgood doctor --remote 'ssh tpu-vm'\n"
			    "lastgood doctor --format json",
		.entries = entries,
		.groups = CLI_FORMAT | CLI_INDEX,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (cli->operands[0] || cli->command)
		return cli_fail_usage(cli, argv[0], "doctor takes no arguments");

	const IndexOptions *index = &cli->options.index;
	g_autoptr(json_t) findings =
		commands ? doctor_examine_remotes(cli->context, (const char *const *)commands,
						  index, &error)
			 : doctor_examine(cli->context, index, &error);

	if (!findings)
		return cli_fail(cli, error);
	cli_print_result(cli, findings, doctor_to_text);
	return json_is_true(json_object_get(findings, "ready")) ? EXIT_OK : EXIT_INFRASTRUCTURE;
}
