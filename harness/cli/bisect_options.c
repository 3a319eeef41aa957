#include "cli/bisect_options.h"

#include "base/error.h"
#include "base/redact.h"
#include "formats/records/case_file.h"
#include "workflow/case/corpus.h"

#include <math.h>

static const char summary[] =
	"Find the release that broke a case, or the one that mended it.\n"
	"\n"
	"COMMAND runs here, without a shell, with the trial environment first on PATH. Its exit\n"
	"status 0 is a pass, 125 means \"cannot test\", and any other is a failure.\n"
	"\n"
	"To make the runs yourself, elsewhere: `bisect start` with the ends, and after each trial\n"
	"`bisect good`, `bisect bad` or `bisect skip`. `bisect status` repeats what is next.";

static const char examples[] =
	"lastgood bisect --good last-month.txt --bad .venv -- python train.py\n"
	"lastgood bisect --good 2024-01-15 --bad 2024-06-01 --with jax repro.py\n"
	"lastgood bisect --good v1.2:requirements.txt --bad HEAD:requirements.txt -- pytest -x\n"
	"lastgood bisect --good good.json --bad bad.json --slower 2 benchmark.py\n"
	"lastgood bisect --broken kaggle-2021-02 cutout\n"
	"lastgood bisect start --good good.txt --bad bad.txt\n"
	"lastgood bisect --resume\n";

void bisect_command_clear(BisectCommand *command)
{
	char *strings[] = { command->good,     command->bad,         command->broken,
			    command->fixed,    command->good_python, command->bad_python,
			    command->pattern,  command->target,      command->slower,
			    command->max_runs, command->command };

	for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
		g_free(strings[i]);
	case_free(command->subject);
	g_strfreev(command->arguments);
}

#define TEXT(name, field, help, value)                              \
	{                                                           \
		name, 0, 0, G_OPTION_ARG_STRING, field, help, value \
	}
#define FLAG(name, field, help)                                  \
	{                                                        \
		name, 0, 0, G_OPTION_ARG_NONE, field, help, NULL \
	}

gboolean bisect_command_parse(BisectCommand *command, Cli *cli, char **argv, GError **error)
{
	BisectOptions *options = &command->options;
	const GOptionEntry entries[] = {
		TEXT("good", &command->good, "Where it passes (default: look for an earlier date)",
		     "ENV"),
		TEXT("bad", &command->bad, "Where it fails", "ENV"),
		TEXT("broken", &command->broken, "Search from here to the release that mends it",
		     "ENV"),
		TEXT("fixed", &command->fixed,
		     "Where it passes again (default: the newest releases)", "ENV"),
		TEXT("good-python", &command->good_python, "Python of the end that passes",
		     "VERSION"),
		TEXT("bad-python", &command->bad_python, "Python of the end that fails", "VERSION"),
		TEXT("pattern", &command->pattern, "Only a failure that matches this counts",
		     "REGEX"),
		TEXT("slower", &command->slower, "Bad means this many times slower than good",
		     "FACTOR"),
		TEXT("target", &command->target, "Where to run it, in place of the case's own",
		     "TARGET"),
		TEXT("max-runs", &command->max_runs, "Stop after this many runs (default: 500)",
		     "N"),
		FLAG("find-fix", &options->find_fix, "Also look for a later release that mends it"),
		FLAG("stages", &options->map_stages,
		     "With --broken: find each release where the failure changes"),
		FLAG("pre", &options->prereleases, "Also try pre-releases"),
		FLAG("twin", &command->twin, "Bisect the case's working twin instead"),
		FLAG("whole", &options->whole,
		     "Install everything, not only what the case requires"),
		FLAG("dry-run", &options->dry_run, "Show the suspects and the runs to expect"),
		FLAG("resume", &options->resume, "Go on with the runs that were already made"),
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "--good ENV --bad ENV (CASE | -- COMMAND...)",
		.summary = summary,
		.examples = examples,
		.entries = entries,
		.groups = CLI_FORMAT | CLI_RESOLVE | CLI_RUN,
	};

	return cli_parse(cli, &usage, argv, error);
}

static gboolean refuse(GError **error, const char *problem)
{
	g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT, "%s; see `lastgood bisect --help`",
		    problem);
	return FALSE;
}

static gboolean read_numbers(BisectCommand *command, GError **error)
{
	guint64 max_runs = 0;
	char *end = NULL;

	if (command->max_runs &&
	    !g_ascii_string_to_unsigned(command->max_runs, 10, 1, G_MAXINT, &max_runs, NULL))
		return refuse(error, "--max-runs takes a whole number above 0");
	command->options.max_runs = (guint)max_runs;

	if (!command->slower)
		return TRUE;
	command->options.slower = g_ascii_strtod(command->slower, &end);
	if (*end || !isfinite(command->options.slower) || command->options.slower <= 1)
		return refuse(error, "--slower takes a factor above 1, such as 2");
	return TRUE;
}

static gboolean check_combination(const BisectCommand *command, const Cli *cli, gboolean manual,
				  GError **error)
{
	const BisectOptions *options = &command->options;
	guint subjects = g_strv_length(cli->operands) + (cli->command != NULL);
	const struct {
		gboolean holds;
		const char *problem;
	} faults[] = {
		{ !command->bad && !command->broken, "name the failing environment with --bad" },
		{ command->broken && (command->good || command->bad),
		  "--broken goes with --fixed, not with --good or --bad" },
		{ command->fixed && !command->broken, "--fixed needs --broken" },
		{ options->map_stages && !command->broken, "--stages needs --broken" },
		{ options->find_fix && command->broken, "--broken already looks for the fix" },
		{ command->pattern && command->broken,
		  "with --broken every failure counts, so --pattern has no use" },
		{ command->pattern && command->slower, "give either --pattern or --slower" },
		{ options->dry_run && command->bad && !command->good, "--dry-run needs --good" },
		{ command->slower && command->bad && !command->good, "--slower needs --good" },
		{ manual && (command->slower || command->pattern || options->dry_run),
		  "by hand you judge each run, so --slower, --pattern and --dry-run have no use" },
		{ subjects > 1 && options->resume,
		  "--resume alone repeats the latest case; to name one case, name its ends too" },
		{ subjects > 1, "give one case, or one command after '--'" },
		{ subjects == 0 && !manual && !options->dry_run,
		  "give a case, a script, or a command after '--'" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
		if (faults[i].holds)
			return refuse(error, faults[i].problem);
	}
	return TRUE;
}

static Case *load_subject(const Cli *cli, GError **error)
{
	static const char *const nothing[] = { UNNAMED_CASE, NULL };

	if (cli->operands[0])
		return corpus_find(cli->operands[0], error);
	return case_from_command(cli->command ? (const char *const *)cli->command : nothing);
}

static gboolean adapt_subject(BisectCommand *command, GError **error)
{
	Case *subject = command->subject;

	if (command->twin && !bisect_take_twin(subject))
		return refuse(error, "--twin needs a case that has a working.py");
	if (command->target) {
		g_free(subject->target);
		subject->target = strchr(command->target, '/')
					  ? g_canonicalize_filename(command->target, NULL)
					  : g_strdup(command->target);
	}
	/* On the way to a fix each failure keeps its own signature, to tell the stages apart. */
	if (command->broken)
		g_clear_pointer(&subject->pattern, g_free);
	if (!command->pattern || case_set_pattern(subject, command->pattern, error))
		return TRUE;
	g_prefix_error(error, "--pattern: ");
	return FALSE;
}

/* What is stored and shown: neither a credential nor the wish to resume. */
static GStrv repeatable(char **argv)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	gboolean ours = TRUE;

	for (; *argv; argv++) {
		g_autofree char *word = redact_urls(*argv);

		ours &= strcmp(word, "--") != 0;
		if (!ours || strcmp(word, "--resume") != 0)
			g_strv_builder_add(words, word);
	}
	return g_strv_builder_end(words);
}

gboolean bisect_command_complete(BisectCommand *command, const Cli *cli, char **argv,
				 gboolean manual, GError **error)
{
	BisectOptions *options = &command->options;

	if (!check_combination(command, cli, manual, error) || !read_numbers(command, error))
		return FALSE;
	command->subject = load_subject(cli, error);
	if (!command->subject || !adapt_subject(command, error))
		return FALSE;

	command->arguments = repeatable(argv);
	command->command = command_line_quote(command->arguments);
	options->seeks_fix = command->broken != NULL;
	options->good = options->seeks_fix ? command->fixed : command->good;
	options->bad = options->seeks_fix ? command->broken : command->bad;
	options->good_python = command->good_python;
	options->bad_python = command->bad_python;
	options->subject = command->subject;
	options->arguments = (const char *const *)command->arguments;
	options->command = command->command;
	return TRUE;
}
