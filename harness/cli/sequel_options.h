/* Options that `bisect` and `nightly` share with the commands that follow a bisection. */
#pragma once

#include "cli/cli.h"
#include "formats/records/bisect_request.h"
#include "workflow/upstream/upstream.h"

typedef struct {
	gboolean wanted; /* --upstream */
	UpstreamRequest request;
} UpstreamChoice;

void upstream_choice_clear(UpstreamChoice *choice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(UpstreamChoice, upstream_choice_clear)

/* For a table of GOptionEntry. */
#define REPOSITORY_ENTRIES(choice)                                                         \
	{ "repository",                                                                    \
	  0,                                                                               \
	  0,                                                                               \
	  G_OPTION_ARG_STRING_ARRAY,                                                       \
	  &(choice)->request.repositories,                                                 \
	  "Use this git repository for a package; may be repeated",                        \
	  "NAME=PATH_OR_URL" },                                                            \
	{                                                                                  \
		"no-clone", 0, 0, G_OPTION_ARG_NONE, &(choice)->request.no_clone,          \
			"Do not clone; without a repository, compare the two wheels", NULL \
	}
#define UPSTREAM_ENTRIES(choice)                                         \
	{ "upstream",                                                    \
	  0,                                                             \
	  0,                                                             \
	  G_OPTION_ARG_NONE,                                             \
	  &(choice)->wanted,                                             \
	  "Also find the commit and lines, as `lastgood upstream` does", \
	  NULL },                                                        \
		REPOSITORY_ENTRIES(choice)

/* Fails with INPUT if they contradict each other, or name no repository. */
gboolean upstream_choice_check(const UpstreamChoice *choice, GError **error);

/* Leaves `count` as it is for a NULL text. */
gboolean cli_read_max_runs(const char *text, guint *count, GError **error);

/* Makes the request's index, timeout, jobs, isolation, shared paths and executor the Cli's own. */
gboolean cli_apply_run_options(Cli *cli, const BisectRequest *request, GError **error);

/*
 * For a command that fetches the releases of a bisection, by default the latest. If its pin needs
 * other indexes, the Cli gets them, though typed options win, and they are returned as options for
 * pip. Otherwise NULL. The caller owns the result.
 */
char *cli_inherit_places(Cli *cli, const char *id);

/*
 * As cli_parse(), for a command whose one operand is a bisection, by default the latest. The
 * options for building and running that were not typed are those of that bisection.
 */
gboolean cli_parse_sequel(Cli *cli, const CliUsage *usage, char **argv, GError **error);
