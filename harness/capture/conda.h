/* The conda packages of an environment, from the records in its conda-meta. */
#pragma once

#include "base/file_tree.h"
#include "model/manifest.h"

/*
 * The distributions that those records installed, which are therefore not pip's. It maps the name
 * of each metadata folder to whether conda's own copy of its INSTALLER file says "pip".
 */
typedef GHashTable CondaMeta;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CondaMeta, g_hash_table_unref)

/*
 * Puts the package of each record on disk, or in `tree`, into the manifest, or else a note. A
 * prefix that is not conda's has none.
 */
CondaMeta *conda_meta_capture(Manifest *manifest, const FileTree *tree,
			      const char *prefix) G_GNUC_WARN_UNUSED_RESULT;

/* The conda packages of a prefix on disk, and nothing else. The caller owns the result. */
Manifest *conda_meta_read(const char *prefix);

/* Whether a .dist-info or .egg-info, on disk or in `tree`, is a conda package's own. */
gboolean conda_meta_owns(CondaMeta *meta, const FileTree *tree, const char *path);
