#include "workflow/bundle/bundle.h"
#include "base/json.h"
#include "cli/cli.h"
#include "cli/sequel_options.h"
#include "report/phrase.h"
#include "report/text/style.h"

#define CASE_FILES_SHOWN 20

static guint count_below(const BundleSummary *summary, const char *folder)
{
	guint count = 0;

	for (char **path = summary->files; *path; path++)
		count += g_str_has_prefix(*path, folder);
	return count;
}

/* The user's own files are named, since they are about to be shared. */
static void print_text(const Cli *cli, const BundleSummary *summary)
{
	g_autoptr(GString) out = g_string_new(NULL);
	g_autofree char *size = g_format_size((guint64)summary->bytes);
	g_autofree char *command = command_line_quote((char *[]){ "run", summary->path, NULL });
	guint wheels = count_below(summary, "wheels/");
	guint own = 0;

	style_append(out, cli->colour, STYLE_BOLD, "%s", summary->path);
	g_string_append_printf(out, " (%s) holds %s:\n", size, summary->id);
	for (char **path = summary->files; *path; path++) {
		if (g_regex_match_simple("^(case|script|targets)/", *path, G_REGEX_RAW, 0) &&
		    ++own <= CASE_FILES_SHOWN)
			style_append(out, cli->colour, STYLE_PLAIN, "  %s\n", *path);
	}
	if (own > CASE_FILES_SHOWN)
		g_string_append_printf(out, "  and %u more of your files\n",
				       own - CASE_FILES_SHOWN);
	g_string_append_printf(out, "  the result, %u manifests and %u logs\n",
			       count_below(summary, "manifests/"), count_below(summary, "logs/"));
	if (wheels > 0)
		g_string_append_printf(out, "  %u wheel%s\n", wheels, phrase_plural(wheels));
	g_string_append(out, "\nTest it before you share it: ");
	style_append(out, cli->colour, STYLE_ACCENT, "%s", command);
	cli_print(cli, g_string_append_c(out, '\n')->str);
}

static json_t *summary_to_json(const BundleSummary *summary)
{
	return json_pack("{s:i, s:s, s:o, s:I, s:s, s:o, s:o}", "schema", 1, "id", summary->id,
			 "path", json_text(summary->path), "bytes", (json_int_t)summary->bytes,
			 "sha256", summary->sha256, "files",
			 json_from_strv((const char *const *)summary->files), "notes",
			 json_from_texts(summary->notes));
}

int command_bundle(Cli *cli, char **argv)
{
	g_autofree char *output = NULL;
	g_auto(GStrv) included = NULL;
	gboolean wheels = FALSE;
	const GOptionEntry entries[] = {
		{ "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
		  "Where to write it (default: bisection-N.tar.gz)", "FILE" },
		{ "wheels", 0, 0, G_OPTION_ARG_NONE, &wheels,
		  "Include the wheels, so that a replay needs no package index", NULL },
		{ "include", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &included,
		  "Add a file or folder that the case reads; may be repeated", "PATH" },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[bisection:N]",
		.summary =
			"Pack a bisection (default: the latest) into one archive, with its case,\n"
			"environments, logs and result. `lastgood run ARCHIVE` replays it.",
		.examples = "lastgood bundle\n"
			    "lastgood bundle bisection:3 --wheels -o repro.tar.gz\n"
			    "lastgood bundle --include config.yaml --include data/sample",
		.entries = entries,
		.groups = CLI_FORMAT | CLI_INDEX,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (g_strv_length(cli->operands) > 1 || cli->command)
		return cli_fail_usage(cli, argv[0], "bundle takes at most one bisection");
	if (output && (!cli_names_file(output) || g_str_equal(output, "-") ||
		       (g_file_test(output, G_FILE_TEST_EXISTS) &&
			!g_file_test(output, G_FILE_TEST_IS_REGULAR))))
		return cli_fail_usage(cli, argv[0], "-o takes the name of a file, not '%s'",
				      output);

	const BundleRequest request = {
		.id = cli->operands[0],
		.output = output,
		.included = (const char *const *)included,
		.with_wheels = wheels,
	};

	g_free(cli_inherit_places(cli, request.id));

	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	g_autoptr(BundleSummary) summary = bundle_make(workspace, &request, &error);

	if (!summary)
		return cli_fail(cli, error);
	cli_warn(cli, summary->notes);
	if (cli->json)
		cli_print_json(cli, summary_to_json(summary));
	else
		print_text(cli, summary);
	return EXIT_OK;
}
