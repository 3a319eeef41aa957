#include "cli/bisect_options.h"

#include "base/error.h"
#include "model/readout.h"

#include <math.h>

static const char summary[] =
	"Find the release that broke your script or tests, or the release that\n"
	"fixed them. Name an environment where they pass (--good) and one where\n"
	"they fail (--bad). lastgood builds the environments in between, and\n"
	"never changes yours.\n"
	"\n"
	"CASE is a script, a notebook or a saved case. COMMAND runs in this\n"
	"folder, without a shell, with the environment under test first on\n"
	"PATH. Exit code 0 is a pass, 125 means \"cannot test\", and any other\n"
	"is a failure. Without a CASE or a COMMAND, lastgood finds out why the\n"
	"bad environment no longer installs.\n"
	"\n"
	"To do the runs yourself, say in a notebook elsewhere, begin with\n"
	"`bisect start`. lastgood prints what to install, and you report each\n"
	"result with `bisect good`, `bisect bad` or `bisect skip`.\n"
	"`bisect status` prints the next step again.";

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
	return error_refuse(error, "%s; see `lastgood bisect --help`", problem);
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
	guint count = 0;

	if (!cli_read_max_runs(max_runs, &count, error))
		return FALSE;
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
	cli->options.python = g_strdup(request->python);
	cli->options.requirements = g_strdupv(request->requirements);
	lock_choice_clear(&cli->options.lock);
	cli->options.lock = lock_choice_copy(&request->lock);
	cli->json = g_strcmp0(request->format, "json") == 0;
	return cli_apply_run_options(cli, request, error);
}

gboolean bisect_command_parse(BisectCommand *command, Cli *cli, char **argv, GError **error)
{
	BisectRequest *request = g_new0(BisectRequest, 1);
	g_autofree char *max_runs = NULL;
	g_autofree char *slower = NULL;
	g_autofree char *memory = NULL;
	const GOptionEntry entries[] = {
		TEXT("good", &request->good, "Environment that passes (default: try earlier dates)",
		     "ENV"),
		TEXT("bad", &request->bad, "Environment that fails", "ENV"),
		TEXT("broken", &request->broken,
		     "Environment that fails; search for the release that fixes it", "ENV"),
		TEXT("fixed", &request->fixed,
		     "With --broken: one that passes (default: newest releases)", "ENV"),
		TEXT("good-python", &request->good_python,
		     "Python version of the environment that passes", "VERSION"),
		TEXT("bad-python", &request->bad_python,
		     "Python version of the environment that fails", "VERSION"),
		TEXT("pattern", &request->pattern, "Count only failures whose output matches this",
		     "REGEX"),
		TEXT("slower", &slower, "Count a run as bad if it is this many times slower",
		     "FACTOR"),
		TEXT("memory", &memory, "Count a run as bad at this many times the peak memory",
		     "FACTOR"),
		{ "compare", 0, 0, G_OPTION_ARG_STRING_ARRAY, &request->compared,
		  "Count a run as bad if stdout or this file differs; may be repeated", "WHAT" },
		TEXT("rtol", &request->rtol, "Relative tolerance of --compare (default: 1e-5)",
		     "X"),
		TEXT("atol", &request->atol, "Absolute tolerance of --compare (default: 1e-12)",
		     "X"),
		TEXT("junit-file", &request->junit_file,
		     "Read each test's result from this file, which COMMAND writes", "FILE"),
		TEXT("target", &request->target,
		     "What to run on, such as cpu or tpu (default: the case's own)", "TARGET"),
		TEXT("max-runs", &max_runs, "Stop after this many runs (default: 500)", "N"),
		FLAG("find-fix", &request->find_fix,
		     "Also look for a later release that fixes the failure"),
		FLAG("stages", &request->map_stages,
		     "With --broken: also find each release where the error changes"),
		FLAG("pre", &request->prereleases, "Also try pre-releases"),
		FLAG("twin", &request->twin,
		     "Bisect the case's twin (its workaround, working.py) instead"),
		FLAG("whole", &request->whole,
		     "Install every package, not only those the case requires"),
		UPSTREAM_ENTRIES(&command->upstream),
		FLAG("dry-run", &command->dry_run,
		     "Only list the suspects and estimate the number of runs"),
		FLAG("resume", &command->resume, "Continue an earlier bisection, reusing its runs"),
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

/* Each of these options is a way to judge a run, so at most one may be given. */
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
			problem = g_strdup_printf(
				"in a bisection by hand you judge each run, so leave out %s",
				option);
		else if (ways[i].needs_good && request->bad && !request->good)
			problem = g_strdup_printf("%s needs --good", option);
		chosen = option;
	}
	return !problem || refuse(error, problem);
}

/* A bisection without a case only tests whether each environment installs. */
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
		{ request->find_fix && request->broken,
		  "--broken already looks for the fix, so leave out --find-fix" },
		{ request->pattern && request->broken,
		  "with --broken every failure counts, so leave out --pattern" },
		{ request->junit_file && request->broken,
		  "with --broken every failure counts, so leave out --junit-file" },
		{ (request->rtol || request->atol) && !request->compared,
		  "--rtol and --atol need --compare" },
		{ command->dry_run && request->bad && !request->good, "--dry-run needs --good" },
		{ request->manual && command->dry_run,
		  "in a bisection by hand you judge each run, so leave out --dry-run" },
		{ command->upstream.wanted && (request->manual || command->dry_run),
		  "--upstream does not work by hand or with --dry-run; use `lastgood upstream` "
		  "afterwards" },
		{ subjects > 1 && command->resume,
		  "--resume continues the latest bisection with its own case; to name a case, give "
		  "--good and --bad too" },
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
