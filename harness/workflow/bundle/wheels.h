/* The wheels in a bundle, and the index that is made of them when it is replayed. */
#pragma once

#include "base/json.h"
#include "formats/archives/bundle_archive.h"
#include "tools/tools.h"

/*
 * Adds those of each prepared Manifest, and a note for what has none. Gives their list, as
 * [{"name", "path", "source"}], which the caller owns.
 */
json_t *bundle_add_wheels(BundleWriter *writer, Tools *tools, const GPtrArray *manifests,
			  GPtrArray *notes, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Writes an index of such a list, for the bundle in `folder`. The caller owns its path. */
char *bundle_index_wheels(const json_t *wheels, const char *folder,
			  GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Rewrites a manifest file there, so that its pins by URL lead to the bundle's copies. */
gboolean bundle_redirect_pins(const json_t *wheels, const char *folder, const char *path,
			      GError **error);
