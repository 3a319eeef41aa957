#include "workflow/pin/pin.h"
#include "base/json.h"
#include "cli/cli.h"
#include "cli/sequel_options.h"
#include "report/json/bisection.h"
#include "report/text/pins.h"
#include "report/text/sequels.h"
#include "report/text/style.h"

static void print_text(const Cli *cli, const PinRequest *request, const PinResult *result)
{
	g_autoptr(GString) out = g_string_new(NULL);
	const char *verb = request->dry_run ? "would get" : "now has";

	diff_append(out, cli->colour, result->diff);
	if (*result->diff)
		g_string_append_c(out, '\n');
	style_append(out, cli->colour, STYLE_BOLD, "%s", request->path);
	if (*result->diff)
		g_string_append_printf(out, " %s the pin of %s.\n", verb, result->id);
	else
		g_string_append_printf(out, " needs no change for the pin of %s.\n", result->id);
	if (result->lock)
		style_append(out, cli->colour, STYLE_PLAIN,
			     request->dry_run ? "uv would update %s.\n"
					      : "%s is up to date, and `uv sync` installs it.\n",
			     result->lock);
	if (result->by_hand->len > 0) {
		style_append(out, cli->colour, STYLE_WARNING,
			     "\nThe pin was verified together with these changes, which the file "
			     "cannot express. Make them yourself:\n");
		pins_append(out, &(PinStyle){ .colour = cli->colour }, result->by_hand);
	}
	cli_print(cli, out->str);
}

static json_t *result_to_json(const PinRequest *request, const PinResult *result)
{
	json_t *by_hand = json_object();
	json_t *json =
		json_pack("{s:i, s:s, s:o, s:o, s:b, s:b, s:o, s:o}", "schema", 1, "id", result->id,
			  "path", json_text(request->path), "lock", json_text(result->lock),
			  "dry_run", request->dry_run, "changed", *result->diff != '\0', "diff",
			  json_text(result->diff), "notes", json_from_texts(result->notes));

	pins_put_json(json, result->written);
	pins_put_json(by_hand, result->by_hand);
	json_object_set_new(json, "by_hand", by_hand);
	return json;
}

int command_pin(Cli *cli, char **argv)
{
	PinRequest request = { 0 };
	const GOptionEntry entries[] = {
		{ "dry-run", 0, 0, G_OPTION_ARG_NONE, &request.dry_run,
		  "Show the change, and write nothing", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[bisection:N] FILE",
		.summary =
			"Write the pin that a bisection verified (default: the latest) into a\n"
			"requirements file, a constraints file, pyproject.toml or\n"
			"environment.yml, with a comment that says why. The rest of the file is\n"
			"left as it is. If there is a uv.lock, uv updates it.",
		.examples = "lastgood pin requirements.txt\n"
			    "lastgood pin bisection:3 pyproject.toml\n"
			    "lastgood pin --dry-run environment.yml",
		.entries = entries,
		.groups = CLI_FORMAT | CLI_INDEX,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);

	guint count = g_strv_length(cli->operands);
	if (count < 1 || count > 2 || cli->command ||
	    g_str_has_prefix(cli->operands[count - 1], "bisection:"))
		return cli_fail_usage(cli, argv[0], "pin takes one file as its last argument");
	request.id = count == 2 ? cli->operands[0] : NULL;
	request.path = cli->operands[count - 1];

	g_auto(IndexOptions) typed = index_options_copy(&cli->options.index);
	request.lock_index = &typed;

	g_autofree char *places = cli_inherit_places(cli, request.id);
	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	g_autoptr(PinResult) result = pin_write(workspace, &request, &error);

	if (!result)
		return cli_fail(cli, error);
	if (places)
		g_ptr_array_add(result->notes,
				g_strconcat("to find these releases, pip may need ", places, NULL));
	cli_warn(cli, result->notes);
	if (cli->json)
		cli_print_json(cli, result_to_json(&request, result));
	else
		print_text(cli, &request, result);
	return EXIT_OK;
}
