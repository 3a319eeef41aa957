/*
 * What one `pip install` has said before its last line. That line gives only names and versions,
 * and the user's own project must not be taken for the index's package of the same name.
 */
#pragma once

#include "model/package.h"

typedef struct PipInstall PipInstall;

PipInstall *pip_install_new(void);
void pip_install_free(PipInstall *install);

/* Takes what follows "Collecting", "Obtaining" or "Processing". */
void pip_install_request(PipInstall *install, const char *request);
/* The repository of the latest request is at that commit. */
void pip_install_resolve(PipInstall *install, const char *url, const char *commit);
/* `names` are separated by spaces or commas, here and below. */
void pip_install_build(PipInstall *install, const char *names);
void pip_install_announce(PipInstall *install, const char *names);

/* The URL or the path that a package came from; "." for an unknown folder; NULL for an index. */
const char *pip_install_location(const PipInstall *install, const char *name);

/* The normalised names that were announced. The caller may take them out. */
GHashTable *pip_install_announced(const PipInstall *install);
