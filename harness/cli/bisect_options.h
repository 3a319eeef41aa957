/* The command line of `bisect`, in all its forms. */
#pragma once

#include "cli/cli.h"
#include "workflow/bisect/bisect.h"

typedef struct {
	BisectOptions options; /* points into the fields below */

	char *good;
	char *bad;
	char *broken;
	char *fixed;
	char *good_python;
	char *bad_python;
	char *pattern;
	char *target;
	char *slower;
	char *max_runs;
	gboolean twin;

	Case *subject;
	GStrv arguments;
	char *command;
} BisectCommand;

void bisect_command_clear(BisectCommand *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BisectCommand, bisect_command_clear)

/* Reads the options alone. */
gboolean bisect_command_parse(BisectCommand *command, Cli *cli, char **argv, GError **error);

/* Checks the options against each other, and loads the case. `argv` is what repeats it all. */
gboolean bisect_command_complete(BisectCommand *command, const Cli *cli, char **argv,
				 gboolean manual, GError **error);
