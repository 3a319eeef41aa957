#include "cli/cli.h"

#include "base/error.h"
#include "base/json.h"
#include "cli/executor_options.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

#define HELP_HINT "see `lastgood %s --help`"

/* The shared options that are checked before they reach the Cli. */
typedef struct {
	char *format;
	char *timeout;
	char *jobs;
	ExecutorOptions executor;
	gboolean help;
} RawOptions;

static void raw_options_clear(RawOptions *raw)
{
	g_free(raw->format);
	g_free(raw->timeout);
	g_free(raw->jobs);
	executor_options_clear(&raw->executor);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RawOptions, raw_options_clear)

/* GLib converts strings from the locale, and so refuses UTF-8 in "C". It leaves file names be. */
static void add_entries(GOptionContext *parser, const GOptionEntry *entries)
{
	for (const GOptionEntry *entry = entries; entry && entry->long_name; entry++) {
		GOptionEntry copy[] = { *entry, G_OPTION_ENTRY_NULL };

		if (entry->arg == G_OPTION_ARG_STRING)
			copy->arg = G_OPTION_ARG_FILENAME;
		else if (entry->arg == G_OPTION_ARG_STRING_ARRAY)
			copy->arg = G_OPTION_ARG_FILENAME_ARRAY;
		else if (entry->arg == G_OPTION_ARG_CALLBACK)
			copy->flags |= G_OPTION_FLAG_FILENAME;
		g_option_context_add_main_entries(parser, copy, NULL);
	}
}

static void add_lock_entries(GOptionContext *parser, LockChoice *choice)
{
	const GOptionEntry entries[] = {
		{ "extra", 0, 0, G_OPTION_ARG_STRING_ARRAY, &choice->extra,
		  "Lock files: also install this extra; may be repeated", "NAME" },
		{ "all-extras", 0, 0, G_OPTION_ARG_NONE, &choice->all_extras,
		  "Lock files: install every extra", NULL },
		{ "group", 0, 0, G_OPTION_ARG_STRING_ARRAY, &choice->group,
		  "Lock files: also install this group; may be repeated", "NAME" },
		{ "only-group", 0, 0, G_OPTION_ARG_STRING_ARRAY, &choice->only_group,
		  "Lock files: install only this group; may be repeated", "NAME" },
		{ "no-group", 0, 0, G_OPTION_ARG_STRING_ARRAY, &choice->no_group,
		  "Lock files: leave out this group; may be repeated", "NAME" },
		{ "all-groups", 0, 0, G_OPTION_ARG_NONE, &choice->all_groups,
		  "Lock files: install every group", NULL },
		{ "no-default-groups", 0, 0, G_OPTION_ARG_NONE, &choice->no_default_groups,
		  "Lock files: leave out the default groups", NULL },
		{ "no-dev", 0, 0, G_OPTION_ARG_NONE, &choice->no_dev, "The same as --no-group dev",
		  NULL },
		G_OPTION_ENTRY_NULL,
	};

	add_entries(parser, entries);
}

static void add_shared_entries(GOptionContext *parser, enum cli_option_group groups,
			       BuildOptions *options, RawOptions *raw)
{
	const GOptionEntry index[] = {
		{ "index-url", 0, 0, G_OPTION_ARG_STRING, &options->index.index_url,
		  "Package index (default: the one that uv or pip uses)", "URL" },
		{ "extra-index-url", 0, 0, G_OPTION_ARG_STRING_ARRAY,
		  &options->index.extra_index_urls,
		  "Another index to search as well; may be repeated", "URL" },
		{ "find-links", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->index.find_links,
		  "A folder of wheels, or a page of links; may be repeated", "URL" },
		G_OPTION_ENTRY_NULL,
	};
	const GOptionEntry resolve[] = {
		{ "python", 0, 0, G_OPTION_ARG_STRING, &options->python,
		  "Python version (default: the environment's own)", "VERSION" },
		{ "with", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->requirements,
		  "Package to install when ENV is a date or a log; may be repeated",
		  "REQUIREMENT" },
		G_OPTION_ENTRY_NULL,
	};
	const GOptionEntry run[] = {
		{ "timeout", 0, 0, G_OPTION_ARG_STRING, &raw->timeout,
		  "Time limit for each run (default: the case's own, or 600)", "SECONDS" },
		{ "jobs", 'j', 0, G_OPTION_ARG_STRING, &raw->jobs,
		  "Parallel runs (default: 1 per machine, or 8 on Slurm)", "N" },
		{ "no-isolation", 0, 0, G_OPTION_ARG_NONE, &options->without_isolation,
		  "Use the host's network even if the target wants a private one", NULL },
		{ "share", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->shared,
		  "Keep writes to this path from run to run; may be repeated", "PATH" },
		G_OPTION_ENTRY_NULL,
	};
	const GOptionEntry format[] = {
		{ "format", 0, 0, G_OPTION_ARG_STRING, &raw->format, "How to print the result",
		  "text|json" },
		G_OPTION_ENTRY_NULL,
	};
	const GOptionEntry help[] = {
		{ "help", 'h', 0, G_OPTION_ARG_NONE, &raw->help, "Show this help", NULL },
		G_OPTION_ENTRY_NULL,
	};

	if (groups & (CLI_INDEX | CLI_RESOLVE))
		add_entries(parser, index);
	if (groups & CLI_RESOLVE)
		add_entries(parser, resolve);
	if (groups & CLI_LOCK)
		add_lock_entries(parser, &options->lock);
	if (groups & CLI_RUN) {
		g_autofree GOptionEntry *executor = executor_options_entries(&raw->executor);

		add_entries(parser, run);
		add_entries(parser, executor);
	}
	if (groups & CLI_FORMAT)
		add_entries(parser, format);
	add_entries(parser, help);
}

static gboolean refuse_value(const char *option, const char *wanted, const char *value,
			     GError **error)
{
	return error_refuse(error, "%s takes %s, not '%s'", option, wanted, value);
}

/* Each of the executor's options is a flag or takes a string, and some may be repeated. */
static GStrv list_executor_settings(ExecutorOptions *typed)
{
	g_autofree GOptionEntry *entries = executor_options_entries(typed);
	g_autoptr(GStrvBuilder) settings = g_strv_builder_new();

	for (const GOptionEntry *entry = entries; entry->long_name; entry++) {
		if (entry->arg == G_OPTION_ARG_NONE) {
			if (*(gboolean *)entry->arg_data)
				g_strv_builder_add(settings, entry->long_name);
			continue;
		}

		gboolean repeats = entry->arg == G_OPTION_ARG_STRING_ARRAY;
		char **values = repeats ? *(GStrv *)entry->arg_data
					: (char *[]){ *(char **)entry->arg_data, NULL };

		for (; values && *values; values++) {
			g_autofree char *setting =
				g_strconcat(entry->long_name, "=", *values, NULL);

			g_strv_builder_add(settings, setting);
		}
	}
	return g_strv_builder_end(settings);
}

static void fill_executor_option(const GOptionEntry *entry, char **settings)
{
	g_autofree char *prefix = g_strconcat(entry->long_name, "=", NULL);
	g_autoptr(GStrvBuilder) values = g_strv_builder_new();
	const char *last = NULL;

	if (entry->arg == G_OPTION_ARG_NONE) {
		*(gboolean *)entry->arg_data =
			settings &&
			g_strv_contains((const char *const *)settings, entry->long_name);
		return;
	}
	for (; settings && *settings; settings++) {
		if (g_str_has_prefix(*settings, prefix)) {
			last = *settings + strlen(prefix);
			g_strv_builder_add(values, last);
		}
	}
	if (entry->arg != G_OPTION_ARG_STRING_ARRAY)
		*(char **)entry->arg_data = g_strdup(last);
	else if (last)
		*(GStrv *)entry->arg_data = g_strv_builder_end(values);
}

gboolean cli_choose_executor(Cli *cli, char **settings, GError **error)
{
	g_auto(RawOptions) raw = { 0 };
	g_autofree GOptionEntry *entries = executor_options_entries(&raw.executor);

	for (const GOptionEntry *entry = entries; entry->long_name; entry++)
		fill_executor_option(entry, settings);
	return executor_options_apply(cli->context, &raw.executor, &cli->options, error);
}

static gboolean apply_raw_options(Cli *cli, RawOptions *raw, GError **error)
{
	cli->format = g_strdup(raw->format);
	cli->executor = list_executor_settings(&raw->executor);
	cli->json = g_strcmp0(raw->format, "json") == 0;
	if (raw->format && !cli->json && strcmp(raw->format, "text") != 0)
		return refuse_value("--format", "text or json", raw->format, error);

	if (!index_options_check(&cli->options.index, error))
		return FALSE;
	if (cli->options.shared && g_strv_contains((const char *const *)cli->options.shared, ""))
		return refuse_value("--share", "a path", "", error);
	if (raw->timeout) {
		char *end;
		double seconds = g_ascii_strtod(raw->timeout, &end);

		if (*end || !isfinite(seconds) || seconds <= 0)
			return refuse_value("--timeout", "seconds above 0", raw->timeout, error);
		cli->options.timeout = seconds;
	}
	if (raw->jobs) {
		gint64 jobs;

		if (!g_ascii_string_to_signed(raw->jobs, 10, 1, 4096, &jobs, NULL))
			return refuse_value("--jobs", "a number from 1 to 4096", raw->jobs, error);
		cli->options.jobs = (int)jobs;
	}
	return TRUE;
}

static void print_help(const Cli *cli, const CliUsage *usage, GOptionContext *parser)
{
	g_autofree char *options = g_option_context_get_help(parser, TRUE, NULL);
	g_autoptr(GString) help = g_string_new(g_strchomp(options));

	g_string_replace(help, "Application Options:", "Options:", 1);
	g_string_append_c(help, '\n');
	if (usage->examples) {
		g_autofree char *examples = g_strchomp(g_strdup(usage->examples));
		g_auto(GStrv) lines = g_strsplit(examples, "\n", -1);

		g_string_append(help, "\nExamples:\n");
		for (char **line = lines; *line; line++) {
			gboolean flush_left = **line && **line != ' ';

			g_string_append_printf(help, "%s%s\n", flush_left ? "  " : "", *line);
		}
	}
	cli_print(cli, help->str);
}

/* GLib reads "-j4" and "-n5" as two options, where people mean what make and head do. */
static void add_argument(GStrvBuilder *arguments, const char *argument)
{
	gboolean takes_number =
		g_str_has_prefix(argument, "-j") || g_str_has_prefix(argument, "-n");

	if (takes_number && g_ascii_isdigit(argument[2]))
		g_strv_builder_add_many(arguments, (char[]){ '-', argument[1], '\0' }, argument + 2,
					NULL);
	else
		g_strv_builder_add(arguments, argument);
}

/* Gives a copy of what comes before "--", and keeps what follows as the command. */
static GStrv split_off_command(Cli *cli, char **argv)
{
	g_autoptr(GStrvBuilder) own = g_strv_builder_new();

	for (; *argv && strcmp(*argv, "--") != 0; argv++)
		add_argument(own, *argv);
	if (*argv)
		cli->command = g_strdupv(argv + 1);
	return g_strv_builder_end(own);
}

gboolean cli_read(Cli *cli, const CliUsage *usage, char **argv, GError **error)
{
	g_autofree char *program = g_strconcat("lastgood ", argv[0], NULL);
	g_autoptr(GOptionContext) parser = g_option_context_new(usage->operands);
	g_auto(GStrv) arguments = split_off_command(cli, argv);
	g_auto(RawOptions) raw = { 0 };
	g_autoptr(GError) refusal = NULL;

	g_set_prgname(program);
	g_option_context_set_help_enabled(parser, FALSE);
	g_option_context_set_summary(parser, usage->summary);
	add_entries(parser, usage->entries);
	add_shared_entries(parser, usage->groups, &cli->options, &raw);

	if (!g_option_context_parse_strv(parser, &arguments, &refusal)) {
		refusal->message[0] = g_ascii_tolower(refusal->message[0]);
		return error_refuse(error, "%s; " HELP_HINT, refusal->message, argv[0]);
	}
	if (raw.help) {
		print_help(cli, usage, parser);
		exit(cli_finish(cli, EXIT_OK));
	}
	if (cli->command && !cli->command[0])
		return error_refuse(error, "no command follows '--'; " HELP_HINT, argv[0]);
	cli->operands = g_strdupv(arguments + 1);
	return apply_raw_options(cli, &raw, error);
}

gboolean cli_parse(Cli *cli, const CliUsage *usage, char **argv, GError **error)
{
	return cli_read(cli, usage, argv, error) && cli_choose_executor(cli, cli->executor, error);
}

void cli_clear(Cli *cli)
{
	remote_free(cli->options.remote);
	g_free(cli->format);
	g_strfreev(cli->executor);
	index_options_clear(&cli->options.index);
	g_free(cli->options.python);
	g_strfreev(cli->options.requirements);
	lock_choice_clear(&cli->options.lock);
	g_strfreev(cli->options.sbatch_options);
	g_strfreev(cli->options.shared);
	g_strfreev(cli->operands);
	g_strfreev(cli->command);
}

int cli_fail_usage(const Cli *cli, const char *command, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *problem = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	g_autofree char *message = g_strdup_printf("%s; " HELP_HINT, problem, command);
	progress_error(cli->progress, message);
	return EXIT_USAGE;
}

int cli_fail(const Cli *cli, const GError *error)
{
	progress_error(cli->progress, error->message);
	if (error->domain != LASTGOOD_ERROR)
		return EXIT_INFRASTRUCTURE;

	switch ((enum lastgood_error)error->code) {
	case LASTGOOD_ERROR_INPUT:
	case LASTGOOD_ERROR_UNAVAILABLE: /* the user asked for versions that cannot be had */
		return EXIT_USAGE;
	case LASTGOOD_ERROR_CANCELLED:
		return EXIT_INTERRUPTED;
	case LASTGOOD_ERROR_INFRASTRUCTURE:
		break;
	}
	return EXIT_INFRASTRUCTURE;
}

int cli_fail_resumable(const Cli *cli, const char *command, const GError *error)
{
	if (!g_error_matches(error, LASTGOOD_ERROR, LASTGOOD_ERROR_CANCELLED))
		return cli_fail(cli, error);

	g_autofree char *message = g_strdup_printf("interrupted; every finished run is kept, and "
						   "`lastgood %s --resume` continues from there",
						   command);
	progress_error(cli->progress, message);
	return EXIT_INTERRUPTED;
}

void cli_print(const Cli *cli, const char *text)
{
	progress_clear(cli->progress);
	if (ferror(stdout) || (fputs(text, stdout) != EOF && fflush(stdout) == 0))
		return;

	/* A reader that has seen enough, such as `head`, needs no message. */
	if (errno != EPIPE) {
		g_autofree char *message =
			g_strconcat("cannot write to standard output: ", g_strerror(errno), NULL);

		progress_error(cli->progress, message);
	}
}

void cli_print_json(const Cli *cli, json_t *json)
{
	g_autofree char *text = json_to_text(json, JSON_INDENT(2));
	g_autofree char *line = g_strconcat(text, "\n", NULL);

	json_decref(json);
	cli_print(cli, line);
}

void cli_print_result(const Cli *cli, json_t *result, CliTextFunc to_text)
{
	if (cli->json) {
		cli_print_json(cli, json_incref(result));
		return;
	}

	g_autofree char *text = to_text(result, cli->colour);
	cli_print(cli, text);
}

gboolean cli_names_file(const char *path)
{
	return *path && !g_str_has_suffix(path, "/") && !g_file_test(path, G_FILE_TEST_IS_DIR);
}

void cli_warn(const Cli *cli, const GPtrArray *notes)
{
	for (guint i = 0; i < notes->len; i++)
		context_report(cli->context, PROGRESS_WARNING, "%s", (const char *)notes->pdata[i]);
}

int cli_finish(const Cli *cli, int status)
{
	progress_clear(cli->progress);
	return fflush(stdout) != 0 || ferror(stdout) ? EXIT_INFRASTRUCTURE : status;
}
