/* What tonight needs to know of earlier nights. */
#pragma once

#include "model/target.h"
#include "store/nights.h"

/* A night on which something was seen. All 0 if there was none. */
typedef struct {
	gint64 night;
	gint64 started;     /* Unix time */
	char *manifest;     /* its text */
	gint64 failure;     /* the result, if a script failed */
	char *case_hash;    /* of that result */
	gboolean explained; /* that failure had a cause */
} NightSighting;

void night_sighting_clear(NightSighting *sighting);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NightSighting, night_sighting_clear)

/* The last finished night that resolved a track, of those up to the night `latest`. */
gboolean store_find_resolution(Store *store, const char *track, gint64 latest, NightSighting *last,
			       GError **error);

/* Of a script in a track. Nights that were killed, or could not judge it, do not count. */
typedef struct {
	NightSighting judged; /* the last night on which it passed, or was reported to fail */
	Outcome *failure;     /* on that night; or NULL */
	NightSighting passed;
	NightSighting broke; /* the last on which it was reported as new */
} ScriptHistory;

void script_history_clear(ScriptHistory *history);

gboolean store_find_history(Store *store, const char *track, const char *case_name, Script script,
			    ScriptHistory *history, GError **error);

/* The same of a test. Nights are given by their ids, and 0 is none. */
typedef struct {
	char *id;
	gint64 judged;
	gint64 passed;
	gint64 broke;
	gint64 since;        /* Unix time of the night on which its last failure was new */
	gint64 failure;      /* for store_load_test_failure(); 0 if it passed when last judged */
	gboolean is_listed;  /* the last night that had the suite's tests had this one */
	gboolean is_passing; /* and it passed then */
} TestHistory;

/* Of every test that a suite has ever had in a track, in an array that owns each TestHistory. */
GPtrArray *store_find_test_histories(Store *store, const char *track, const char *suite,
				     GError **error) G_GNUC_WARN_UNUSED_RESULT;

Outcome *store_load_test_failure(Store *store, gint64 failure,
				 GError **error) G_GNUC_WARN_UNUSED_RESULT;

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
