/* What the commands share. */
#pragma once

#include "cli/progress.h"
#include "workflow/command_line.h"
#include "workflow/workspace.h"

#include <jansson.h>

enum exit_status {
	EXIT_OK = 0,
	EXIT_UNEXPECTED = 1,
	EXIT_USAGE = 2,
	EXIT_NO_CAUSE = 3,
	EXIT_INFRASTRUCTURE = 4,
	EXIT_INTERRUPTED = 130,
};

enum cli_option_group {
	CLI_FORMAT = 1 << 0,  /* --format */
	CLI_RESOLVE = 1 << 1, /* those of CLI_INDEX, --python, --with */
	CLI_RUN = 1 << 2,     /* --timeout, --jobs, --no-isolation, --share, --executor... */
	CLI_INDEX = 1 << 3,   /* --index-url, --extra-index-url, --find-links */
	CLI_LOCK = 1 << 4,    /* --extra, --group and the like, for a command that takes an ENV */
};

typedef struct {
	const char *operands; /* "ENV ENV" */
	const char *summary;
	const char *examples;
	const GOptionEntry *entries; /* the command's own options; may be NULL */
	enum cli_option_group groups;
} CliUsage;

typedef struct {
	const Context *context;
	Progress *progress;
	gboolean colour; /* standard output may have some */

	/* Set by cli_parse(), and freed by main(). */
	gboolean json;
	BuildOptions options;
	GStrv operands; /* never NULL */
	GStrv command;  /* what follows "--", or NULL */
	char *format;   /* as it was typed, or NULL */
	GStrv executor; /* NAME=VALUE for --executor and each of its options that was typed */
} Cli;

/*
 * `argv` starts with the command's name and ends with NULL, and is left as it is. Strings reach
 * their options byte for byte, whatever the locale. Prints the help and exits if asked.
 */
gboolean cli_parse(Cli *cli, const CliUsage *usage, char **argv, GError **error);
void cli_clear(Cli *cli);

/* The two halves of cli_parse(), for a command that adds stored options in between. */
gboolean cli_read(Cli *cli, const CliUsage *usage, char **argv, GError **error);
gboolean cli_choose_executor(Cli *cli, char **settings, GError **error);

/* Prints what is wrong with the arguments of `command`, and gives EXIT_USAGE. */
int cli_fail_usage(const Cli *cli, const char *command, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Prints the error, and gives the exit status for it. */
int cli_fail(const Cli *cli, const GError *error);
/* Likewise, but after Ctrl-C it says how to resume `command`. */
int cli_fail_resumable(const Cli *cli, const char *command, const GError *error);

/* Print a result, after clearing the progress line. The JSON is consumed. */
void cli_print(const Cli *cli, const char *text);
void cli_print_json(const Cli *cli, json_t *json);

/* Prints a result as it is, or in words, whichever --format asks for. */
typedef char *(*CliTextFunc)(const json_t *result, gboolean colour);
void cli_print_result(const Cli *cli, json_t *result, CliTextFunc to_text);

/* Whether the value of -o can be a file, rather than a folder. */
gboolean cli_names_file(const char *path);

/* Warns of each sentence of the array. */
void cli_warn(const Cli *cli, const GPtrArray *notes);

/* The status to exit with: `status`, unless a result could not be written. */
int cli_finish(const Cli *cli, int status);

int command_snapshot(Cli *cli, char **argv);
int command_diff(Cli *cli, char **argv);
int command_run(Cli *cli, char **argv);
int command_bisect(Cli *cli, char **argv);
int command_upstream(Cli *cli, char **argv);
int command_reduce(Cli *cli, char **argv);
int command_pin(Cli *cli, char **argv);
int command_check(Cli *cli, char **argv);
int command_case(Cli *cli, char **argv);
int command_shell(Cli *cli, char **argv);
int command_init(Cli *cli, char **argv);
int command_nightly(Cli *cli, char **argv);
int command_list(Cli *cli, char **argv);
int command_show(Cli *cli, char **argv);
int command_logs(Cli *cli, char **argv);
int command_report(Cli *cli, char **argv);
int command_export(Cli *cli, char **argv);
int command_restore(Cli *cli, char **argv);
int command_bundle(Cli *cli, char **argv);
int command_gc(Cli *cli, char **argv);
int command_doctor(Cli *cli, char **argv);
int command_worker(Cli *cli, char **argv);
