/* What a release requires that uv could not build with the tools that it had. */
#pragma once

#include "tools/tools.h"

/*
 * Tells tools_declare(), from a build with the tools of today or of some time before `when`. If
 * none of them builds it, it is taken to require nothing.
 */
gboolean unbuilt_declare(Tools *tools, const Package *release, const char *python, gint64 when,
			 GError **error);
