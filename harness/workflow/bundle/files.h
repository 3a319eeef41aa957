/* Finds the files that a case needs on another machine. */
#pragma once

#include "formats/archives/bundle_archive.h"
#include "model/case.h"

/* Stands for a case's own folder, or for the one in which a script or a command runs. */
#define BUNDLE_CASE "case"

/*
 * Adds a case's whole folder; or, of a script or a command, the scripts that it names and the
 * local modules that they import. Adds the files and folders of `included`, which may be NULL.
 * Changes the case's paths to those in the bundle, and adds a note for what is left behind.
 *
 * Fails with INPUT if a file seems to hold a credential.
 */
gboolean bundle_gather_files(BundleWriter *writer, Case *subject, const char *const *included,
			     const GRegex *secrets, GPtrArray *notes, GError **error);
