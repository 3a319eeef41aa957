#include "cli/cli.h"

#include "base/file.h"
#include "base/json.h"
#include "capture/capture.h"
#include "formats/records/manifest_json.h"
#include "report/phrase.h"
#include "workflow/environment/environment.h"
#include "workflow/remote/questions.h"

static int write_manifest(const Cli *cli, const Manifest *manifest, const char *path)
{
	g_autofree char *text = manifest_to_text(manifest);
	g_autoptr(GError) error = NULL;
	guint count = manifest_count(manifest, KIND_PYPI) + manifest_count(manifest, KIND_CONDA);

	if (!path || g_str_equal(path, "-")) {
		cli_print(cli, text);
		return EXIT_OK;
	}
	if (!file_write(path, text, -1, &error))
		return cli_fail(cli, error);
	if (cli->json)
		cli_print_json(cli, json_pack("{s:o, s:i}", "path", json_text(path), "packages",
					      (int)count));
	else
		context_report(cli->context, PROGRESS_EVENT, "wrote %s, with %u package%s", path,
			       count, phrase_plural(count));
	return EXIT_OK;
}

static int print_cell(const Cli *cli)
{
	g_autofree char *cell = capture_cell();

	if (cli->json)
		cli_print_json(cli, json_pack("{s:s}", "cell", cell));
	else
		cli_print(cli, cell);
	return EXIT_OK;
}

/* The caller owns the result. */
static Manifest *take(Cli *cli, const char *remote, GError **error)
{
	if (remote)
		cli->options.remote = remote_new(
			cli->context,
			&(RemoteOptions){ .commands = (const char *[]){ remote, NULL } });

	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);

	if (remote)
		return ask_snapshot(workspace, cli->operands[0], error);

	g_autoptr(Environment) environment =
		environment_load(workspace, cli->operands[0], NULL, NULL, error);

	return environment ? manifest_copy(environment->manifest) : NULL;
}

int command_snapshot(Cli *cli, char **argv)
{
	g_autofree char *output = NULL;
	g_autofree char *description = NULL;
	g_autofree char *remote = NULL;
	gboolean cell = FALSE;
	const GOptionEntry entries[] = {
		{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
		  "Where to write it (default: standard output)", "FILE" },
		{ "description", 0, 0, G_OPTION_ARG_STRING, &description,
		  "A note to store in the manifest", "TEXT" },
		{ "remote", 0, 0, G_OPTION_ARG_STRING, &remote,
		  "Take the snapshot on another machine, such as 'ssh tpu-vm'", "COMMAND" },
		{ "cell", 0, 0, G_OPTION_ARG_NONE, &cell,
		  "Print a notebook cell that takes the snapshot, for Colab or Kaggle", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[ENV]",
		.summary = "Save an environment (default: the current one) as a manifest: a JSON\n"
			   "file with the exact versions of Python and of every package.",
		.examples = "lastgood snapshot -o manifests/today.json\n"
			    "lastgood snapshot .venv --description 'before the upgrade'\n"
			    "lastgood snapshot --remote 'ssh tpu-vm' -o manifests/tpu-vm.json\n"
			    "lastgood snapshot image.tar -o manifests/image.json\n"
			    "lastgood snapshot 2024-01-15 --with jax --python 3.11\n",
		.entries = entries,
		.groups = CLI_FORMAT | CLI_RESOLVE | CLI_LOCK,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (g_strv_length(cli->operands) > 1 || cli->command)
		return cli_fail_usage(cli, argv[0], "snapshot takes at most one environment");
	if (cell && (cli->operands[0] || output || description || remote))
		return cli_fail_usage(
			cli, argv[0],
			"--cell takes no other arguments; paste what it prints into the notebook");
	if (cell)
		return print_cell(cli);
	if (output && !cli_names_file(output))
		return cli_fail_usage(cli, argv[0], "-o takes the name of a file, not '%s'",
				      output);

	if (remote && (cli->options.python || cli->options.requirements))
		return cli_fail_usage(
			cli, argv[0],
			"with --remote, ENV is a venv or a Python of that machine, so "
			"--python and --with do not apply");

	g_autoptr(Manifest) manifest = take(cli, remote, &error);
	if (!manifest)
		return cli_fail(cli, error);
	cli_warn(cli, manifest->notes);
	if (description) {
		g_free(manifest->description);
		manifest->description = g_steal_pointer(&description);
	}
	return write_manifest(cli, manifest, output);
}
