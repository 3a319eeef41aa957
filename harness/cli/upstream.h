/* What `bisect --upstream` shares with `lastgood upstream`. */
#pragma once

#include "cli/sequel_options.h"

/* As cli_fail(), and tells how to go on after Ctrl-C. */
int cli_fail_upstream(const Cli *cli, GError *error);
