#include "workflow/environment/export.h"
#include "base/file.h"
#include "base/json.h"
#include "cli/cli.h"

typedef struct {
	char *output;
	char *as;
	gboolean as_recorded;
} ExportOptions;

static void export_options_clear(ExportOptions *options)
{
	g_free(options->output);
	g_free(options->as);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ExportOptions, export_options_clear)

static ExportFormat format_by_ending(const char *path)
{
	if (path && g_str_has_suffix(path, ".toml"))
		return EXPORT_PYLOCK;
	if (path && (g_str_has_suffix(path, ".yml") || g_str_has_suffix(path, ".yaml")))
		return EXPORT_CONDA;
	return EXPORT_REQUIREMENTS;
}

/* NULL if the arguments go together. */
static const char *find_conflict(const Cli *cli, const ExportOptions *options, ExportFormat *format)
{
	*format = format_by_ending(options->output);
	if (g_strv_length(cli->operands) > 1 || cli->command)
		return "export takes at most one environment";
	if (options->output && !cli_names_file(options->output))
		return "-o takes the name of a file";
	if (options->as && !export_format_from_name(options->as, format))
		return "--as takes requirements, pylock or conda";
	if (*format == EXPORT_PYLOCK && options->as_recorded)
		return "a pylock file lists download URLs from the index, so leave out --no-check";
	return NULL;
}

/* The tools tell these formats by the file's name. */
static void warn_of_name(const Cli *cli, const char *path, ExportFormat format)
{
	if (format == EXPORT_PYLOCK &&
	    !g_regex_match_simple("(^|/)pylock(\\.[^./]+)?\\.toml\\z", path, G_REGEX_RAW, 0))
		context_report(cli->context, PROGRESS_WARNING,
			       "installers read this file only if it is named pylock.toml or "
			       "pylock.NAME.toml");
	if (format == EXPORT_CONDA && format_by_ending(path) != EXPORT_CONDA)
		context_report(cli->context, PROGRESS_WARNING,
			       "micromamba reads this file only if its name ends in .yml or .yaml");
}

int command_export(Cli *cli, char **argv)
{
	g_auto(ExportOptions) options = { 0 };
	ExportFormat format;
	const GOptionEntry entries[] = {
		{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output,
		  "Where to write it (default: standard output)", "FILE" },
		{ "as", 0, 0, G_OPTION_ARG_STRING, &options.as,
		  "requirements, pylock or conda (default: by file extension)", "KIND" },
		{ "no-check", 0, 0, G_OPTION_ARG_NONE, &options.as_recorded,
		  "Write the pins as they are, without checking the index", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[ENV]",
		.summary =
			"Write an environment (default: the current one) as a file that pip, uv\n"
			"or conda can install. lastgood warns about anything that the file\n"
			"cannot express.",
		.examples = "lastgood export good.json -o requirements.txt\n"
			    "lastgood export trial:7 -o pylock.toml\n"
			    "lastgood export .venv --as conda\n",
		.entries = entries,
		.groups = CLI_FORMAT | CLI_RESOLVE | CLI_LOCK,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (g_strcmp0(options.output, "-") == 0)
		g_clear_pointer(&options.output, g_free);

	const char *conflict = find_conflict(cli, &options, &format);
	if (conflict)
		return cli_fail_usage(cli, argv[0], "%s", conflict);

	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	g_autoptr(Environment) environment =
		environment_load(workspace, cli->operands[0], NULL, NULL, &error);
	g_autofree char *text = environment ? export_environment(workspace, environment, format,
								 options.as_recorded, &error)
					    : NULL;
	if (!text || (options.output && !file_write(options.output, text, -1, &error)))
		return cli_fail(cli, error);

	environment_report_notes(workspace, environment);
	if (options.output)
		warn_of_name(cli, options.output, format);
	if (cli->json)
		cli_print_json(cli,
			       json_pack("{s:i, s:s, s:o, s:o, s:o}", "schema", 1, "as",
					 export_format_name(format), "path",
					 json_text(options.output), "text", json_text(text),
					 "notes", json_from_texts(environment->manifest->notes)));
	else if (options.output)
		context_report(cli->context, PROGRESS_EVENT, "wrote %s", options.output);
	else
		cli_print(cli, text);
	return EXIT_OK;
}
