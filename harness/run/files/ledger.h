/*
 * The record of which files in the user's folders are the outputs of runs. A file is an output only
 * while it has the size and the time that were recorded. Once the user touches it, it is theirs.
 *
 * Paths are absolute and have no symbolic links above their last part.
 */
#pragma once

#include <glib.h>

typedef enum {
	OUTPUT_NONE = 0,
	OUTPUT_NEW = 'n',
	OUTPUT_REPLACING = 'r', /* a file of the user's, of which a copy is kept */
	OUTPUT_FOLDER = 'd',
	/* These changed during a run that had no view, so they may also be the user's work. */
	OUTPUT_LEFT_BY_PASS = 'p',
	OUTPUT_LEFT_BY_FAILURE = 'f',
	OUTPUT_LEFT_AND_USED = 'u', /* by a later run */
} OutputKind;

typedef struct Ledger Ledger;

/* The project's store, which has the ledger; NULL if there is none. */
char *ledger_folder(const char *project);

/* Waits until nobody else has it open. With a NULL `folder` it is empty, and keeps nothing. */
Ledger *ledger_open(const char *folder, const char *project);
/* Likewise, but only to read the project's ledger, if it has one. */
Ledger *ledger_read_project(const char *project);
void ledger_close(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_close)

/* Marks a run as going on in the project, until the descriptor that this gives is closed. */
int ledger_begin_run(const Ledger *ledger);

/* Whether no other run is going on. None can begin while the ledger is open. */
gboolean ledger_is_only_run(const Ledger *ledger, int run);

OutputKind ledger_find(const Ledger *ledger, const char *path);

/* The paths that are still outputs, sorted. The caller owns them. */
GStrv ledger_list(const Ledger *ledger);

/* Where the user's own version of an OUTPUT_REPLACING is. The caller owns the result. */
char *ledger_original(const Ledger *ledger, const char *path);

/*
 * To be called before an output is written to `path`. Keeps a copy of the user's file there, if
 * any, and gives the kind to record; or OUTPUT_NONE if it cannot, with the reason in errno.
 */
OutputKind ledger_make_way(const Ledger *ledger, const char *path);

/* Records the file as it is now. */
void ledger_record(Ledger *ledger, const char *path, OutputKind kind);
