/* Finds the files that a case needs on another machine. */
#pragma once

#include "base/json.h"
#include "formats/archives/bundle_archive.h"
#include "model/case.h"
#include "tools/tools.h"

/* Stands for a case's own folder, or for the one in which a script or a command runs. */
#define BUNDLE_CASE "case"

typedef struct {
	BundleWriter *writer;
	Tools *tools;
	const GRegex *secrets;
	GPtrArray *notes;
	const char *const *included; /* files and folders that the user names; or NULL */
	GHashTable *opened;          /* the absolute paths of the files that the runs read */
	const Manifest *packages;    /* whose checkouts are wanted */
} FileOrder;

/*
 * Adds a case's whole folder; or, of a script or a command, the scripts that it names, the local
 * modules that they import, and the code that its runs read. Changes the case's paths to those in
 * the bundle, gives `checkouts` the path of each by its name, and notes what is left behind.
 *
 * Fails with INPUT if a file seems to hold a credential, or a checkout would not build.
 */
gboolean bundle_gather_files(const FileOrder *order, Case *subject, json_t *checkouts,
			     GError **error);
