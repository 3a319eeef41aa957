/* The user's files on their way into a bundle, for bundle_gather_files() alone. */
#pragma once

#include "formats/archives/bundle_archive.h"

/* A folder of this machine, and where its files go in the bundle. */
typedef struct {
	BundleWriter *writer;
	const GRegex *secrets;
	GPtrArray *notes;
	const char *root;
	const char *destination;
	GPtrArray *scripts;   /* that were added, and are followed in turn */
	GPtrArray *mentioned; /* other files that a command or a script names, or a run read */
	GHashTable *opened;   /* the absolute paths of those that runs read */
	GHashTable *taken;    /* and of those that were added, under any root */
} Gathering;

typedef enum {
	TAKE_ALL,
	TAKE_SCRIPTS,
} Take;

gboolean path_is_script(const char *path);

/* Where a path below the root goes in the bundle. The caller owns the result. */
char *gathering_member(const Gathering *gathering, const char *path);

/* These fail with INPUT if a file seems to hold a credential. */
gboolean gathering_add_file(Gathering *gathering, const char *path, GError **error);
/* For a file that nobody named, which must not draw in one from elsewhere through a link. */
gboolean gathering_add_found(Gathering *gathering, const char *path, GError **error);
/* Without hidden files and environments. */
gboolean gathering_add_folder(Gathering *gathering, const char *folder, Take take, GError **error);

/* Adds the scripts and modules that those added so far name, and theirs. */
gboolean gathering_follow_scripts(Gathering *gathering, GError **error);
/* Adds those that the command names, and makes its paths below the root relative. */
gboolean gathering_follow_command(Gathering *gathering, GStrv command, GError **error);

/* Adds the code below the root that runs read, and mentions their other files. */
gboolean gathering_add_opened(Gathering *gathering, GError **error);

/* Notes what was mentioned and left behind, and empties both lists for the next root. */
void gathering_finish(const Gathering *gathering);
