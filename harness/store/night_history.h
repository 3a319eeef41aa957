/* What tonight needs to know of earlier nights. */
#pragma once

#include "model/target.h"
#include "store/nights.h"

/* A night on which something was seen. All 0 if there was none. */
typedef struct {
	gint64 night;
	gint64 started;     /* Unix time */
	char *manifest;     /* its text */
	char *signature;    /* if a script failed */
	gboolean explained; /* that failure had a cause */
} NightSighting;

void night_sighting_clear(NightSighting *sighting);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NightSighting, night_sighting_clear)

/* The last finished night that resolved a track. */
gboolean store_find_resolution(Store *store, const char *track, NightSighting *last,
			       GError **error);

/* Of a script in a track. Nights that were killed, or could not judge it, do not count. */
typedef struct {
	NightSighting judged; /* the last night on which it passed, or was reported to fail */
	NightSighting passed;
	NightSighting broke; /* the last on which it was reported as new */
} ScriptHistory;

void script_history_clear(ScriptHistory *history);

gboolean store_find_history(Store *store, const char *track, const char *case_name, Script script,
			    ScriptHistory *history, GError **error);

/* All that decides how a script ends. */
typedef struct {
	const char *manifest_hash;
	const char *host_hash;
	const Case *subject;
	const Target *target;
	Script script;
	const char *job_hash;
	gboolean only_scripts; /* are its files, so that a result without a job's hash holds too */
} ResultKey;

/* Whether one night saw it both pass and fail, on whatever hosts. */
gboolean store_find_flakiness(Store *store, const ResultKey *key, gboolean *flaky, GError **error);

typedef struct {
	gint64 id;
	gboolean killed; /* its night was */
	Outcome *outcome;
} StoredResult;

/*
 * The passes and failures of the last night that ran it, oldest first, in an array that owns each
 * StoredResult. Those of the nights that were just killed add up, on any host of a cluster.
 */
GPtrArray *store_recall_results(Store *store, const ResultKey *key, GError **error);
