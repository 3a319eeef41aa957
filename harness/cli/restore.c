#include "workflow/environment/restore.h"
#include "base/json.h"
#include "cli/cli.h"
#include "model/diff.h"
#include "pool/pool.h"
#include "report/phrase.h"
#include "report/text/pins.h"
#include "report/text/style.h"

static const CliUsage usage = {
	.operands = "ENV FOLDER",
	.summary = "Install an environment into a new or empty folder, for you to keep.",
	.examples = "lastgood restore good.json .venv-good\n"
		    "lastgood restore trial:7 /tmp/broken\n"
		    "lastgood restore 2024-01-15 --with jax january\n",
	.groups = CLI_FORMAT | CLI_RESOLVE | CLI_LOCK,
};

static guint count_packages(const Manifest *manifest)
{
	return manifest_count(manifest, KIND_PYPI) + manifest_count(manifest, KIND_CONDA);
}

static json_t *restored_to_json(const Manifest *manifest, const char *folder)
{
	json_t *variables = json_object();

	for (guint i = 0; i < manifest->packages->len; i++) {
		const Package *package = manifest->packages->pdata[i];

		if (package->kind == KIND_VARIABLE)
			json_object_set_new(variables, package->name, json_text(package->version));
	}
	return json_pack("{s:i, s:o, s:o, s:i, s:o, s:o}", "schema", 1, "path", json_text(folder),
			 "python", json_text(manifest_python(manifest)), "packages",
			 (int)count_packages(manifest), "variables", variables, "notes",
			 json_from_texts(manifest->notes));
}

static void print_text(const Cli *cli, const Manifest *manifest, const char *folder)
{
	g_autoptr(GString) out = g_string_new(NULL);
	g_autoptr(GPtrArray) variables = pins_of_kind(manifest, KIND_VARIABLE);
	g_autofree char *activation = pool_activation(manifest, folder);
	guint count = count_packages(manifest);

	style_append(out, cli->colour, STYLE_BOLD, "%s", folder);
	g_string_append_printf(out, " has %u package%s", count, phrase_plural(count));
	if (manifest_python(manifest))
		g_string_append_printf(out, " on Python %s", manifest_python(manifest));
	g_string_append(out, ". To use it:\n");
	style_append(out, cli->colour, STYLE_ACCENT, "    %s\n", activation);
	pins_append(out, &(PinStyle){ .colour = cli->colour }, variables);
	cli_print(cli, out->str);
}

int command_restore(Cli *cli, char **argv)
{
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (g_strv_length(cli->operands) != 2 || !*cli->operands[1] || cli->command)
		return cli_fail_usage(cli, argv[0], "restore takes an environment and a folder");

	const char *folder = cli->operands[1];
	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	g_autoptr(Environment) environment =
		restore_environment(workspace, cli->operands[0], folder, &error);
	if (!environment)
		return cli_fail(cli, error);

	environment_report_notes(workspace, environment);
	if (cli->json)
		cli_print_json(cli, restored_to_json(environment->manifest, folder));
	else
		print_text(cli, environment->manifest, folder);
	return EXIT_OK;
}
