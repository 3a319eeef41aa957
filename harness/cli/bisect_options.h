/* The command line of `bisect`, in all its forms. */
#pragma once

#include "cli/sequel_options.h"
#include "workflow/bisect/bisect.h"

typedef struct {
	BisectRequest *request;
	guint cases; /* how many were named; the request has only one of them */
	gboolean dry_run;
	gboolean resume;
	UpstreamChoice upstream;
} BisectCommand;

void bisect_command_clear(BisectCommand *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BisectCommand, bisect_command_clear)

/* Reads what was typed. The shared options go into the request, and not yet into the Cli. */
gboolean bisect_command_parse(BisectCommand *command, Cli *cli, char **argv, GError **error);

/* Makes it go on from an earlier request, which it takes. What was typed overrides that. */
void bisect_command_continue(BisectCommand *command, BisectRequest *earlier);

/* Checks the options against each other, and puts the shared ones into force. */
gboolean bisect_command_apply(const BisectCommand *command, Cli *cli, GError **error);
