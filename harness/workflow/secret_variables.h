/*
 * A secret in a manifest's variables must reach the runs, but not the store or a report. So the
 * manifest has a stand-in, and only its jobs get the secret back. The caller owns every result.
 */
#pragma once

#include "workflow/workspace.h"

/* With "***" and a short hash for each secret, so that two of them still differ. */
Manifest *secret_variables_hide(const Workspace *workspace, const Manifest *manifest);

/* A stand-in that the workspace does not know, as after a new token, gets that variable's latest.
 */
Manifest *secret_variables_reveal(const Workspace *workspace, const Manifest *manifest);
