/* Writes an environment for another tool to install. */
#pragma once

#include "formats/environments/export.h"
#include "workflow/environment/environment.h"

/*
 * Gives the file's text, which the caller owns, and leaves in the environment what that holds, with
 * a note for all else. `as_recorded` asks no index, and is not for EXPORT_PYLOCK.
 */
char *export_environment(Workspace *workspace, Environment *environment, ExportFormat format,
			 gboolean as_recorded, GError **error) G_GNUC_WARN_UNUSED_RESULT;
