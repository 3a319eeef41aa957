/* Which of the user's files decide what a job does, and whether they are still the same. */
#pragma once

#include "model/job.h"

#include <sys/stat.h>

#define SOURCES_MOST_ENTRIES 20000

/*
 * Fills in the job's `files` and `target_files`, as a run would see them. FALSE if a folder has
 * more than SOURCES_MOST_ENTRIES entries, so that the deepest were left out.
 */
gboolean sources_list(Job *job);

typedef enum {
	SOURCE_SAME,
	SOURCE_REWRITTEN, /* code that has the same content, but was written after `since` */
	SOURCE_EDITED,
	SOURCE_MISSING,
} SourceState;

/*
 * Compares files of the job's with those in `folder` now, and sets `path`, which the caller frees,
 * to one that is not the same. Data may vanish, and it is only compared `with_data`.
 */
SourceState sources_compare(const Job *job, GTree *files, const char *folder, gboolean with_data,
			    gint64 since, char **path);

/* Whether a file of that name is code, and so counts whether or not anything names it. */
gboolean source_is_code(const char *name);

/* Whether the real path is that of some of the job's code. */
gboolean sources_has_code(const Job *job, const char *path);

/* Whether the job's command or code has that text in it. */
gboolean sources_mention(const Job *job, const char *text);

/* Whether it is a log, or what editors and Python keep beside a file. */
gboolean file_is_litter(const char *path);

/* Whether our standard output or error goes to that file. */
gboolean file_is_our_output_stream(const struct stat *status);
