/*
 * The files that a run appends to. It sees such a file whole from the moment that it opens it so,
 * and what it adds is added to the real file, whatever other runs add meanwhile.
 */
#pragma once

#include "run/files/layers.h"

typedef struct RunLogs RunLogs;

/* Borrows the layers. */
RunLogs *run_logs_new(const Layers *layers);
void run_logs_free(RunLogs *logs);

/*
 * The run is about to open `path` for appending. `root` leads into its view. If it `reads` too, the
 * file may be a cache, and so the run is not shown what other runs added.
 */
void run_logs_notice(RunLogs *logs, const char *root, const char *path, gboolean reads);

/* Whether run_logs_deliver() has anything to do. */
gboolean run_logs_have_grown(RunLogs *logs);

/*
 * Before the run has `ended`, this passes over folders that the run made, which may be temporary.
 * It adds the path of each log that it creates to the set `delivered`.
 */
void run_logs_deliver(RunLogs *logs, Ledger *ledger, gboolean ended, GHashTable *delivered);

/* Whether the run has done nothing to `path` but append, as far as run_logs_deliver() last saw. */
gboolean run_logs_contain(const RunLogs *logs, const char *path);

/* Where the run's own part of the file begins; 0 unless it has only appended to it. */
gint64 run_logs_start(const RunLogs *logs, const char *path);
