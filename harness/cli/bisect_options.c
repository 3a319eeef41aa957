#include "cli/bisect_options.h"

#include "base/error.h"
#include "model/readout.h"

#include <math.h>

static const char summary[] =
	"Find the release that broke a case, or the one that mended it.\n"
	"\n"
	"COMMAND runs here, without a shell, with the trial environment first on PATH. Its exit\n"
	"status 0 is a pass, 125 means \"cannot test\", and any other is a failure.\n"
	"Without a case or a command, the failure is that the bad end no longer installs.\n"
	"\n"
	"To make the runs yourself, elsewhere: `bisect start` with the ends, and after each trial\n"
	"`bisect good`, `bisect bad` or `bisect skip`. `bisect status` repeats what is next.";

static const char examples[] =
	"lastgood bisect --good last-month.txt --bad .venv -- python train.py\n"
	"lastgood bisect --good 2024-01-15 --bad 2024-06-01 --with jax repro.py\n"
	"lastgood bisect --good 2023-01-10 --bad 2023-07-18 --python 3.10 --with pyyaml==5.4.1\n"
	"lastgood bisect --good v1.2:requirements.txt --bad HEAD:requirements.txt -- pytest -x\n"
	"lastgood bisect --good good.json --bad bad.json --slower 2 benchmark.py\n"
	"lastgood bisect --good old.txt --bad .venv --compare metrics.json -- python train.py\n"
	"lastgood bisect --broken kaggle-2021-02 cutout\n"
	"lastgood bisect start --good good.txt --bad bad.txt\n"
	"lastgood bisect --resume\n";

void bisect_command_clear(BisectCommand *command)
{
	bisect_request_free(command->request);
	upstream_choice_clear(&command->upstream);
}

#define TEXT(name, field, help, value)                              \
	{                                                           \
		name, 0, 0, G_OPTION_ARG_STRING, field, help, value \
	}
#define FLAG(name, field, help)                                  \
	{                                                        \
		name, 0, 0, G_OPTION_ARG_NONE, field, help, NULL \
	}

static gboolean refuse(GError **error, const char *problem)
{
	g_set_error(error, LASTGOOD_ERROR, LASTGOOD_ERROR_INPUT, "%s; see `lastgood bisect --help`",
		    problem);
	return FALSE;
}

static gboolean read_factor(const char *text, double *factor)
{
	return !text || (number_from_text(text, factor) && isfinite(*factor) && *factor > 1);
}

static gboolean is_tolerance(const char *text)
{
	double number;

	return !text || (number_from_text(text, &number) && isfinite(number) && number >= 0);
}

static gboolean read_numbers(BisectRequest *request, const char *max_runs, const char *slower,
			     const char *memory, GError **error)
{
	guint64 count = 0;

	if (max_runs && !g_ascii_string_to_unsigned(max_runs, 10, 1, G_MAXINT, &count, NULL))
		return refuse(error, "--max-runs takes a whole number above 0");
	request->max_runs = (int)count;

	if (!read_factor(slower, &request->slower))
		return refuse(error, "--slower takes a factor above 1, such as 2");
	if (!read_factor(memory, &request->memory))
		return refuse(error, "--memory takes a factor above 1, such as 2");
	if (!is_tolerance(request->rtol) || !is_tolerance(request->atol))
		return refuse(error, "--rtol and --atol take a number from 0 up, such as 1e-3");
	return TRUE;
}

static void take_shared_options(BisectRequest *request, Cli *cli)
{
	request->subject = g_strdup(cli->operands[0]);
	request->command = g_steal_pointer(&cli->command);
	request->index = index_options_copy(&cli->options.index);
	request->python = g_steal_pointer(&cli->options.python);
	request->requirements = g_steal_pointer(&cli->options.requirements);
	request->lock = lock_choice_copy(&cli->options.lock);
	request->timeout = cli->options.timeout;
	request->jobs = cli->options.jobs;
	request->without_isolation = cli->options.without_isolation;
	request->shared = g_steal_pointer(&cli->options.shared);
	request->executor = g_steal_pointer(&cli->executor);
	request->format = g_steal_pointer(&cli->format);
}

static gboolean apply_shared_options(const BisectRequest *request, Cli *cli, GError **error)
{
	index_options_clear(&cli->options.index);
	cli->options.index = index_options_copy(&request->index);
	cli->options.python = g_strdup(request->python);
	cli->options.requirements = g_strdupv(request->requirements);
	lock_choice_clear(&cli->options.lock);
	cli->options.lock = lock_choice_copy(&request->lock);
	cli->options.timeout = request->timeout;
	cli->options.jobs = request->jobs;
	cli->options.without_isolation = request->without_isolation;
	cli->options.shared = g_strdupv(request->shared);
	cli->json = g_strcmp0(request->format, "json") == 0;
	return cli_choose_executor(cli, request->executor, error);
}

gboolean bisect_command_parse(BisectCommand *command, Cli *cli, char **argv, GError **error)
{
	BisectRequest *request = g_new0(BisectRequest, 1);
	g_autofree char *max_runs = NULL;
	g_autofree char *slower = NULL;
	g_autofree char *memory = NULL;
	const GOptionEntry entries[] = {
		TEXT("good", &request->good, "Where it passes (default: look for an earlier date)",
		     "ENV"),
		TEXT("bad", &request->bad, "Where it fails", "ENV"),
		TEXT("broken", &request->broken, "Search from here to the release that mends it",
		     "ENV"),
		TEXT("fixed", &request->fixed,
		     "Where it passes again (default: the newest releases)", "ENV"),
		TEXT("good-python", &request->good_python, "Python of the end that passes",
		     "VERSION"),
		TEXT("bad-python", &request->bad_python, "Python of the end that fails", "VERSION"),
		TEXT("pattern", &request->pattern, "Only a failure that matches this counts",
		     "REGEX"),
		TEXT("slower", &slower, "Bad means this many times slower than good", "FACTOR"),
		TEXT("memory", &memory, "Bad means this many times the peak memory of good",
		     "FACTOR"),
		{ "compare", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request->compared,
		  "Bad means that stdout, or this file, differs; may be repeated", "WHAT" },
		TEXT("rtol", &request->rtol, "Relative tolerance of --compare (default: 1e-5)",
		     "X"),
		TEXT("atol", &request->atol, "Absolute tolerance of --compare (default: 1e-12)",
		     "X"),
		TEXT("junit-file", &request->junit_file,
		     "Judge test by test, from this file that the run writes", "FILE"),
		TEXT("target", &request->target, "Where to run it, in place of the case's own",
		     "TARGET"),
		TEXT("max-runs", &max_runs, "Stop after this many runs (default: 500)", "N"),
		FLAG("find-fix", &request->find_fix, "Also look for a later release that mends it"),
		FLAG("stages", &request->map_stages,
		     "With --broken: find each release where the failure changes"),
		FLAG("pre", &request->prereleases, "Also try pre-releases"),
		FLAG("twin", &request->twin, "Bisect the case's working twin instead"),
		FLAG("whole", &request->whole,
		     "Install everything, not only what the case requires"),
		UPSTREAM_ENTRIES(&command->upstream),
		FLAG("dry-run", &command->dry_run, "Show the suspects and the runs to expect"),
		FLAG("resume", &command->resume, "Go on with the runs that were already made"),
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "--good ENV --bad ENV [CASE | -- COMMAND...]",
		.summary = summary,
		.examples = examples,
		.entries = entries,
		.groups = CLI_FORMAT | CLI_RESOLVE | CLI_LOCK | CLI_RUN,
	};

	command->request = request;
	if (!cli_read(cli, &usage, argv, error))
		return FALSE;
	command->cases = g_strv_length(cli->operands);
	take_shared_options(request, cli);
	return read_numbers(request, max_runs, slower, memory, error);
}

void bisect_command_continue(BisectCommand *command, BisectRequest *earlier)
{
	command->cases += earlier->subject != NULL;
	bisect_request_override(earlier, command->request);
	bisect_request_free(command->request);
	command->request = earlier;
}

/* Each of these options is a way to judge a run. */
static gboolean check_judging(const BisectRequest *request, GError **error)
{
	const struct {
		const char *option;
		gboolean given;
		gboolean needs_good;
	} ways[] = {
		{ "--pattern", request->pattern != NULL, FALSE },
		{ "--slower", request->slower > 0, TRUE },
		{ "--memory", request->memory > 0, TRUE },
		{ "--compare", request->compared != NULL, TRUE },
		{ "--junit-file", request->junit_file != NULL, FALSE },
	};
	const char *chosen = NULL;
	g_autofree char *problem = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(ways) && !problem; i++) {
		const char *option = ways[i].option;

		if (!ways[i].given)
			continue;
		if (chosen)
			problem = g_strdup_printf("give either %s or %s", chosen, option);
		else if (request->manual)
			problem = g_strdup_printf("by hand you judge each run, so %s has no use",
						  option);
		else if (ways[i].needs_good && request->bad && !request->good)
			problem = g_strdup_printf("%s needs --good", option);
		chosen = option;
	}
	return !problem || refuse(error, problem);
}

/* Without one, it is only asked whether the environment installs. */
static gboolean needs_case(const BisectRequest *request)
{
	return !request->manual && (request->slower > 0 || request->memory > 0 ||
				    request->compared || request->junit_file || request->twin);
}

gboolean bisect_command_apply(const BisectCommand *command, Cli *cli, GError **error)
{
	const BisectRequest *request = command->request;
	guint subjects = command->cases + (request->command != NULL);
	const struct {
		gboolean holds;
		const char *problem;
	} faults[] = {
		{ !request->bad && !request->broken, "name the failing environment with --bad" },
		{ request->broken && (request->good || request->bad),
		  "--broken goes with --fixed, not with --good or --bad" },
		{ request->fixed && !request->broken, "--fixed needs --broken" },
		{ request->map_stages && !request->broken, "--stages needs --broken" },
		{ request->find_fix && request->broken, "--broken already looks for the fix" },
		{ request->pattern && request->broken,
		  "with --broken every failure counts, so --pattern has no use" },
		{ request->junit_file && request->broken,
		  "with --broken every failure counts, so --junit-file has no use" },
		{ (request->rtol || request->atol) && !request->compared,
		  "--rtol and --atol need --compare" },
		{ command->dry_run && request->bad && !request->good, "--dry-run needs --good" },
		{ request->manual && command->dry_run,
		  "by hand you judge each run, so --dry-run has no use" },
		{ command->upstream.wanted && (request->manual || command->dry_run),
		  "--upstream makes runs of its own; use `lastgood upstream` afterwards" },
		{ subjects > 1 && command->resume,
		  "--resume alone repeats the latest case; to name one case, name its ends too" },
		{ subjects > 1, "give one case, or one command after '--'" },
		{ subjects == 0 && !command->dry_run && needs_case(request),
		  "give a case, a script, or a command after '--'" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
		if (faults[i].holds)
			return refuse(error, faults[i].problem);
	}
	return check_judging(request, error) && upstream_choice_check(&command->upstream, error) &&
	       apply_shared_options(request, cli, error);
}
