/* The mounts that make up a run's view, and what their upper folders hold before it starts. */
#pragma once

#include "base/process/mounts.h"
#include "run/files/folders.h"
#include "run/files/ledger.h"

#include <sys/stat.h>

typedef struct {
	GPtrArray *mounts;  /* each Mount, the outer ones first */
	char *folder;       /* of their upper folders */
	GHashTable *given;  /* by real path, the time of each file that we put into those */
	GHashTable *hidden; /* the real paths of the outputs that the run does not see */
} Layers;

/*
 * Hides the ledger's outputs, and brings back what they replaced. `folder` must not exist yet.
 * Gives NULL if its file system cannot hold an overlay.
 */
Layers *layers_new(const Folders *folders, const Ledger *ledger, const char *folder);
void layers_free(Layers *layers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layers, layers_free)

/* Makes every path read-only that is neither private nor shared. Then only free it. */
void layers_confine(Layers *layers, const Folders *folders);

/* Where a write to `path` lands; NULL if that is the real file. The caller owns the result. */
char *layers_upper_path(const Layers *layers, const char *path);

/* Whether the real file is an output that the run does not see. */
gboolean layers_hides(const Layers *layers, const char *path);

/* Whether the run wrote a file or a link at `path`. `status` is that of its upper path. */
gboolean layers_was_written(const Layers *layers, const char *path, const struct stat *status);
