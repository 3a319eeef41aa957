/* Builds an environment into a folder of the user's. */
#pragma once

#include "workflow/environment/environment.h"

/*
 * Refuses a folder that holds anything, and after an error leaves it as it was found. Gives the
 * prepared environment, with its notes; the caller owns it.
 */
Environment *restore_environment(Workspace *workspace, const char *argument, const char *folder,
				 GError **error) G_GNUC_WARN_UNUSED_RESULT;
