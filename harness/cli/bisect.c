#include "cli/bisect_options.h"

#include "base/error.h"
#include "base/json.h"
#include "base/secrets.h"
#include "model/history.h"
#include "report/json/bisection.h"
#include "report/phrase.h"
#include "report/text/bisection.h"
#include "report/text/pins.h"
#include "report/text/style.h"
#include "workflow/history/sequels.h"

/* The words that make a bisection one by hand. */
typedef struct {
	const char *word;
	gboolean goes_on; /* with the latest one that was started */
	gboolean reports;
	Status status;
} ManualWord;

static const ManualWord manual_words[] = {
	{ .word = "start" },
	{ .word = "status", .goes_on = TRUE },
	{ .word = "good", .goes_on = TRUE, .reports = TRUE, .status = STATUS_PASS },
	{ .word = "bad", .goes_on = TRUE, .reports = TRUE, .status = STATUS_FAIL },
	{ .word = "skip", .goes_on = TRUE, .reports = TRUE, .status = STATUS_UNTESTABLE },
};

static const ManualWord *find_manual_word(const char *word)
{
	for (size_t i = 0; i < G_N_ELEMENTS(manual_words); i++) {
		if (g_strcmp0(word, manual_words[i].word) == 0)
			return &manual_words[i];
	}
	return NULL;
}

static int print_result(const Cli *cli, const Bisection *result)
{
	if (cli->json) {
		cli_print_json(cli, bisection_to_json(result));
	} else {
		g_autofree char *text = bisection_to_text(result, cli->colour);

		cli_print(cli, text);
	}
	return verdict_is_answer(result->verdict) || result->dry_run ? EXIT_OK : EXIT_NO_CAUSE;
}

static json_t *step_to_json(const ManualStep *step)
{
	json_t *next = json_pack("{s:i, s:o}", "environment", step->number, "label",
				 json_text(step->label));

	pins_put_json(next, step->changes);
	return json_pack("{s:i, s:o, s:i}", "schema", 1, "next", next, "runs_left",
			 step->runs_left);
}

static int print_step(const Cli *cli, const ManualStep *step)
{
	g_autoptr(GString) out = g_string_new(NULL);

	if (cli->json) {
		cli_print_json(cli, step_to_json(step));
		return EXIT_OK;
	}
	style_append(out, cli->colour, STYLE_BOLD, "Next: trial:%u, %s", step->number, step->label);
	style_append(out, cli->colour, STYLE_DIM, " (about %u run%s left)\n\n", step->runs_left,
		     phrase_plural(step->runs_left));
	if (step->changes->len > 0) {
		g_string_append(
			out, "Run this in the bad environment, or in the one you tested last:\n");
		pins_append(out, &(PinStyle){ .colour = cli->colour, .exact = TRUE },
			    step->changes);
		g_string_append(out, "\nRestart Python, and run the case.\n");
	} else {
		g_string_append(out, "Run the case in the bad environment as it is.\n");
	}
	g_string_append(
		out, "Then report the result with `lastgood bisect good`, `bad` or `skip`.\n"
		     "Use `skip` if the installation fails, or the case fails in another way.\n");
	cli_print(cli, out->str);
	return EXIT_OK;
}

static int run_by_hand(Cli *cli, Workspace *workspace, const BisectOptions *options,
		       const ManualWord *word)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(ManualStep) step = NULL;
	g_autoptr(Bisection) result = NULL;

	if (!bisect_by_hand(workspace, options, word->reports ? &word->status : NULL, &step,
			    &result, &error))
		return cli_fail(cli, error);
	return step ? print_step(cli, step) : print_result(cli, result);
}

/* The bisection is printed whatever becomes of the search that follows it. */
static int go_upstream(const Cli *cli, Workspace *workspace, const BisectCommand *command,
		       Bisection *result)
{
	g_autofree char *id = entry_id(ENTRY_BISECTION, result->id);
	UpstreamRequest request = command->upstream.request;
	g_autoptr(GError) error = NULL;

	request.resume = command->resume;

	g_autoptr(Bisection) searched = upstream_run(workspace, id, &request, &error);
	sequels_attach(workspace->store, result);

	int status = print_result(cli, result);
	return searched ? status : cli_fail_resumable(cli, "upstream", error);
}

static int run_unattended(Cli *cli, Workspace *workspace, const BisectCommand *command,
			  const BisectOptions *options)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Bisection) result = bisect_run(workspace, options, &error);

	if (result && command->upstream.wanted && verdict_is_answer(result->verdict))
		return go_upstream(cli, workspace, command, result);
	if (result)
		return print_result(cli, result);
	return workspace->store ? cli_fail_resumable(cli, "bisect", error) : cli_fail(cli, error);
}

static GStrv without_manual_word(char **argv, const ManualWord *word)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();

	g_strv_builder_add(words, argv[0]);
	g_strv_builder_addv(words, (const char **)argv + (word ? 2 : 1));
	return g_strv_builder_end(words);
}

static gboolean continue_latest(BisectCommand *command, const Cli *cli, GError **error)
{
	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	BisectRequest *latest = bisect_latest_request(workspace, command->request->manual, error);

	if (!latest)
		return FALSE;
	bisect_command_continue(command, latest);
	if (!latest->command_is_masked)
		return TRUE;

	g_autofree char *words = g_strjoinv(" ", latest->command);
	return error_refuse(
		error,
		"the command contained a secret, which lastgood does not store; every finished run "
		"is kept, so put the secret back in and run: lastgood bisect --resume -- %s",
		words);
}

/* lastgood never runs the command of a bisection by hand, so it can forget its secrets. */
static void mask_manual_command(BisectRequest *request)
{
	g_auto(GStrv) typed = request->command;

	request->command = typed ? secrets_hide_words((const char *const *)typed) : NULL;
}

/* The result shows a command that starts the bisection afresh. */
static GStrv without_resume(char **argv)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	gboolean ours = TRUE;

	for (; *argv; argv++) {
		ours &= strcmp(*argv, "--") != 0;
		if (!ours || strcmp(*argv, "--resume") != 0)
			g_strv_builder_add(words, *argv);
	}
	return g_strv_builder_end(words);
}

static int bisect(Cli *cli, const BisectCommand *command, char **shown, const ManualWord *word)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Case) subject = bisect_load_case(command->request, &error);

	if (!subject)
		return cli_fail(cli, error);

	g_autofree char *command_line = command_line_quote(shown);
	Context context = *cli->context;

	context.spares_cache = command->dry_run;

	g_autoptr(Workspace) workspace = workspace_new(&context, &cli->options);
	BisectOptions options = bisect_options_for(command->request, subject, command_line);

	options.dry_run = command->dry_run;
	options.resume = word ? word->goes_on : command->resume;
	return word ? run_by_hand(cli, workspace, &options, word)
		    : run_unattended(cli, workspace, command, &options);
}

int command_bisect(Cli *cli, char **argv)
{
	const ManualWord *word = find_manual_word(argv[1]);
	g_auto(GStrv) options = without_manual_word(argv, word);
	g_auto(BisectCommand) command = { 0 };
	g_autoptr(GError) error = NULL;

	if (!bisect_command_parse(&command, cli, options, &error))
		return cli_fail(cli, error);
	command.request->manual = word != NULL;
	if (word)
		mask_manual_command(command.request);

	gboolean names_index = !index_options_is_empty(&command.request->index);
	gboolean names_ends = command.request->bad || command.request->broken;
	gboolean goes_on = word ? word->goes_on : command.resume && !names_ends;

	if (goes_on && !continue_latest(&command, cli, &error))
		return cli_fail(cli, error);
	if (!bisect_command_apply(&command, cli, &error))
		return cli_fail(cli, error);

	g_auto(GStrv) shown =
		goes_on ? bisect_request_to_arguments(command.request) : without_resume(argv);
	int status = bisect(cli, &command, shown, word);
	gboolean index_was_stored =
		!names_index && !index_options_is_empty(&command.request->index);

	if (status == EXIT_INFRASTRUCTURE && index_was_stored)
		context_report(cli->context, PROGRESS_WARNING,
			       "passwords are not stored: if --index-url or the like had one, give "
			       "that option again");
	return status;
}
