#include "cli/bisect_options.h"

#include "base/error.h"
#include "base/json.h"
#include "report/json/bisection.h"
#include "report/text/bisection.h"
#include "report/text/pins.h"
#include "report/text/style.h"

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
	style_append(out, cli->colour, STYLE_DIM, " (about %u runs left)\n\n", step->runs_left);
	if (step->changes->len > 0) {
		g_string_append(out, "In the bad environment, or where you made the last run:\n");
		pins_append(out, cli->colour, step->changes, TRUE);
		g_string_append(out, "\nRestart Python, and run the case.\n");
	} else {
		g_string_append(out, "Run the case in the bad environment as it is.\n");
	}
	g_string_append(out, "Then tell how it went with `lastgood bisect good`, `bad` or `skip`.\n"
			     "Skip it if it cannot be installed, or fails in another way.\n");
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

static int run_unattended(Cli *cli, Workspace *workspace, const BisectOptions *options)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Bisection) result = bisect_run(workspace, options, &error);

	if (result)
		return print_result(cli, result);
	if (g_error_matches(error, LASTGOOD_ERROR, LASTGOOD_ERROR_CANCELLED) && workspace->store) {
		g_free(error->message);
		error->message = g_strdup("interrupted; every finished run is kept, and `lastgood "
					  "bisect --resume` goes on from there");
	}
	return cli_fail(cli, error);
}

/* The stored options, then the new ones, which override them, as a new command does the old. */
static GStrv merge_arguments(char **stored, char **extra)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();

	for (; *stored && strcmp(*stored, "--") != 0; stored++)
		g_strv_builder_add(words, *stored);
	g_strv_builder_addv(words, (const char **)extra);
	if (!g_strv_contains((const char *const *)extra, "--"))
		g_strv_builder_addv(words, (const char **)stored);
	return g_strv_builder_end(words);
}

static GStrv recall_arguments(Cli *cli, char **extra, gboolean manual, GError **error)
{
	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	g_auto(GStrv) stored = bisect_latest_arguments(workspace, manual, error);

	return stored ? merge_arguments(stored, extra) : NULL;
}

/* `argv` is complete: it names the ends, even where they come from an earlier command. */
static int bisect(Cli *cli, char **argv, const ManualWord *word)
{
	g_auto(BisectCommand) command = { 0 };
	g_autoptr(GError) error = NULL;
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();

	g_strv_builder_add(words, argv[0]);
	g_strv_builder_addv(words, (const char **)argv + (word ? 2 : 1));

	g_auto(GStrv) options = g_strv_builder_end(words);
	if (!bisect_command_parse(&command, cli, options, &error) ||
	    !bisect_command_complete(&command, cli, argv, word != NULL, &error))
		return cli_fail(cli, error);

	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	if (!word)
		return run_unattended(cli, workspace, &command.options);
	command.options.resume = word->goes_on;
	return run_by_hand(cli, workspace, &command.options, word);
}

static gboolean has_option(char **argv, const char *name)
{
	for (; *argv && strcmp(*argv, "--") != 0; argv++) {
		if (g_str_has_prefix(*argv, name) && strchr("=", (*argv)[strlen(name)]))
			return TRUE;
	}
	return FALSE;
}

int command_bisect(Cli *cli, char **argv)
{
	const ManualWord *word = find_manual_word(argv[1]);
	gboolean names_ends = has_option(argv, "--bad") || has_option(argv, "--broken");
	gboolean goes_on = word ? word->goes_on : has_option(argv, "--resume") && !names_ends;
	g_autoptr(GError) error = NULL;

	if (!goes_on || has_option(argv, "--help") || has_option(argv, "-h"))
		return bisect(cli, argv, word);

	g_auto(GStrv) merged = recall_arguments(cli, argv + (word ? 2 : 1), word != NULL, &error);
	if (!merged)
		return cli_fail(cli, error);

	int status = bisect(cli, merged, word);
	if (status == EXIT_INFRASTRUCTURE && has_option(merged, "--index-url") &&
	    !has_option(argv, "--index-url"))
		context_report(
			cli->context, PROGRESS_WARNING,
			"passwords are not stored: if --index-url had one, give that option again");
	return status;
}
