/*
 * A package that requires a coupled one holds it, as torch holds cudnn. Once the holder is down to
 * two neighbouring releases, a release that both rule out could only send it far beyond them.
 */
#pragma once

#include "search/packages/changes.h"

/* Adds the ids (guint) of the changes that hold the package, and have no release between their two.
 */
Step holders_list(Search *search, const Changes *changes, guint id, GArray *holders);

/* Why that release of the package is not tried; or NULL. The caller owns it. */
char *holders_veto(Pair pair, const GArray *holders, guint id, const Package *release);
