/* Runs a job's process so that it starts from the user's files, and not from an earlier run's. */
#pragma once

#include "base/process/process.h"
#include "model/job.h"
#include "run/scratch.h"

/* Set to "off", it keeps runs from having views. */
#define VIEWS_VARIABLE "LASTGOOD_VIEWS"

typedef struct {
	GHashTable *contents; /* from pickup_finish() */

	/* What an Outcome's fields of the same names are to say. */
	GStrv written;
	gboolean shared_files;
} FileUse;

void file_use_clear(FileUse *use);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FileUse, file_use_clear)

/* As process_run(), in a view if the system allows one. */
ProcessResult *clean_start_run(const Context *context, const Job *job, const Scratch *scratch,
			       const ProcessSpec *spec, FileUse *use, GError **error);

/* Tells the user which files of theirs the job's runs will not see, if there are any. */
void clean_start_announce(const Context *context, const Job *job);
