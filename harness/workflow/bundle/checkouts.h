/* A bundle holds the sources of each checkout, and a replay builds them where they are unpacked. */
#pragma once

#include "base/json.h"
#include "workflow/bundle/gathering.h"
#include "workflow/workspace.h"

/* Adds what the build of each of the manifest's checkouts needs. `gathering` is the case's. */
gboolean bundle_gather_checkouts(Gathering *gathering, const Context *context,
				 const Manifest *manifest, GError **error);

/*
 * Once all files are in: fails with INPUT unless each builds from what the bundle has of it.
 * Otherwise adds the path of each to `paths`, by its name.
 */
gboolean bundle_check_checkouts(const Gathering *gathering, Tools *tools, const Manifest *manifest,
				json_t *paths, GError **error);

/* The packages that their builds need. The array owns each Manifest. */
GPtrArray *bundle_resolve_build_tools(Resolver *resolver, const Manifest *manifest,
				      GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Points the checkouts of the manifest at `path` into the unpacked `folder`. */
gboolean bundle_redirect_checkouts(json_t *paths, const char *folder, const char *path,
				   GError **error);
