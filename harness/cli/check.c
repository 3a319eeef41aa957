#include "workflow/case/check.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text_decode.h"
#include "cli/cli.h"
#include "formats/environments/environment_file.h"
#include "report/text/case.h"
#include "workflow/case/corpus.h"
#include "workflow/environment/environment.h"

#include <errno.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#define STANDARD_INPUT "standard input"
#define PIPE_PATIENCE 500 /* milliseconds */

static gboolean wait_for_input(const Context *context, int milliseconds)
{
	struct pollfd watched[] = { { .fd = STDIN_FILENO, .events = POLLIN },
				    { .fd = context->cancel_fd, .events = POLLIN } };

	return poll(watched, G_N_ELEMENTS(watched), milliseconds) > 0;
}

/* CI systems hand down pipes that nobody will ever write to, so do not wait for long. */
static gboolean input_was_given(const Context *context)
{
	struct stat status;

	if (fstat(STDIN_FILENO, &status) != 0 ||
	    !(S_ISFIFO(status.st_mode) || S_ISREG(status.st_mode)))
		return FALSE;
	if (wait_for_input(context, PIPE_PATIENCE))
		return TRUE;
	context_report(context, PROGRESS_WARNING,
		       "nothing came on " STANDARD_INPUT
		       "; to wait for a log there, add `--log -`");
	return FALSE;
}

static char *read_input(const Context *context, GError **error)
{
	g_autoptr(GString) bytes = g_string_new(NULL);
	char block[8192];

	for (;;) {
		wait_for_input(context, -1);
		if (!context_check(context, error))
			return NULL;

		ssize_t size = read(STDIN_FILENO, block, sizeof(block));

		if (size == 0)
			return text_decode(bytes->str, bytes->len, error);
		if (size > 0) {
			g_string_append_len(bytes, block, size);
		} else if (errno != EINTR && errno != EAGAIN) {
			error_refuse(error, "cannot read " STANDARD_INPUT ": %s",
				     g_strerror(errno));
			return NULL;
		}
	}
}

/* NULL if the text is no log: it shows no failure, known or not. */
static json_t *try_as_log(const GPtrArray *cases, const char *text)
{
	g_autoptr(PastedLog) log = pasted_log_new(text);
	g_autoptr(json_t) findings = check_log(cases, log);
	gboolean matched = json_array_size(json_object_get(findings, "known_failures")) > 0;

	return matched || pasted_log_shows_failure(log) ? g_steal_pointer(&findings) : NULL;
}

static json_t *check_named_environment(Cli *cli, const GPtrArray *cases, const char *argument,
				       GError **error)
{
	g_autoptr(Workspace) workspace = workspace_new(cli->context, &cli->options);
	g_autoptr(Environment) environment =
		environment_load(workspace, argument, NULL, NULL, error);

	if (!environment)
		return NULL;

	g_autofree char *paste =
		environment->manifest->paste ? file_read_text(argument, NULL) : NULL;
	json_t *failures = paste ? try_as_log(cases, paste) : NULL;

	if (failures)
		return failures;
	environment_report_notes(workspace, environment);
	return check_environment(cases, environment->manifest,
				 argument ? environment->label : "the current environment",
				 argument);
}

/* For what can be read only once. A paste that shows a failure counts as a log. */
static json_t *check_stream(Cli *cli, const GPtrArray *cases, const char *text, const char *where,
			    GError **error)
{
	g_autoptr(GError) refusal = NULL;
	g_autoptr(Manifest) manifest =
		environment_parse_for(text, where, cli->options.python, &refusal);
	json_t *findings = !manifest || manifest->paste ? try_as_log(cases, text) : NULL;

	if (manifest && !findings)
		return check_environment(cases, manifest, where, NULL);
	if (!findings)
		error_refuse(error, "%s; if it is a log, give it with --log", refusal->message);
	return findings;
}

static json_t *check_argument(Cli *cli, const GPtrArray *cases, const char *argument,
			      GError **error)
{
	if (g_file_test(argument, G_FILE_TEST_EXISTS) &&
	    !g_file_test(argument, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR)) {
		g_autofree char *piped = file_read_text(argument, error);

		return piped ? check_stream(cli, cases, piped, argument, error) : NULL;
	}

	g_autoptr(GError) refusal = NULL;
	json_t *findings = check_named_environment(cli, cases, argument, &refusal);
	g_autofree char *text = findings ? NULL : file_read_text(argument, NULL);

	if (text)
		findings = try_as_log(cases, text);
	if (!findings)
		g_propagate_error(error, g_steal_pointer(&refusal));
	return findings;
}

static json_t *check_what_was_given(Cli *cli, const GPtrArray *cases, const char *log_path,
				    GError **error)
{
	const char *argument = cli->operands[0];

	if (log_path) {
		g_autofree char *text = g_str_equal(log_path, "-")
						? read_input(cli->context, error)
						: file_read_text(log_path, error);
		g_autoptr(PastedLog) log = text ? pasted_log_new(text) : NULL;

		return log ? check_log(cases, log) : NULL;
	}
	if (argument && !g_str_equal(argument, "-"))
		return check_argument(cli, cases, argument, error);
	if (argument || input_was_given(cli->context)) {
		g_autofree char *text = read_input(cli->context, error);

		if (!text)
			return NULL;
		if (argument || *text)
			return check_stream(cli, cases, text, STANDARD_INPUT, error);
	}
	return check_named_environment(cli, cases, NULL, error);
}

int command_check(Cli *cli, char **argv)
{
	g_autofree char *log_path = NULL;
	gboolean exit_code = FALSE;
	const GOptionEntry entries[] = {
		{ "log", 0, 0, G_OPTION_ARG_STRING, &log_path,
		  "Look up this error log; use - for " STANDARD_INPUT, "FILE" },
		{ "exit-code", 0, 0, G_OPTION_ARG_NONE, &exit_code,
		  "Exit with 1 if a known failure applies or matches strongly", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const CliUsage usage = {
		.operands = "[ENV | LOG]",
		.summary =
			"Show the known failures that apply to an environment (default: the\n"
			"current one), or that match an error log. lastgood searches cases/ and\n"
			"the cases that ship with it. Nothing is run.",
		.examples = "lastgood check\n"
			    "lastgood check --exit-code requirements.txt\n"
			    "python train.py 2>&1 | lastgood check --log -",
		.entries = entries,
		.groups = CLI_FORMAT | CLI_RESOLVE | CLI_LOCK,
	};
	g_autoptr(GError) error = NULL;

	if (!cli_parse(cli, &usage, argv, &error))
		return cli_fail(cli, error);
	if (g_strv_length(cli->operands) > (log_path ? 0 : 1) || cli->command)
		return cli_fail_usage(cli, argv[0], "check takes one environment or one log");

	g_autoptr(GPtrArray) cases = corpus_list_known(&error);
	g_autoptr(json_t) findings =
		cases ? check_what_was_given(cli, cases, log_path, &error) : NULL;

	if (!findings)
		return cli_fail(cli, error);
	cli_print_result(cli, findings, check_to_text);
	return exit_code && check_found_any(findings) ? EXIT_UNEXPECTED : EXIT_OK;
}
