/*
 * The answers that one bisection was given, kept so that it can be played again without runs.
 *
 * Each put is durable on return, and replaces an earlier answer to the same question. Each get
 * leaves NULL where the question was never answered. The caller owns every result.
 */
#pragma once

#include "base/json.h"
#include "model/bisection.h"
#include "model/release.h"
#include "store/bisections.h"

/* With a NULL store each put does nothing, and each get leaves NULL. */
typedef struct {
	Store *store;
	gint64 id;
} Journal;

/* The case as it was when the bisection started. */
gboolean journal_put_case(const Journal *journal, const json_t *noted, GError **error);
gboolean journal_get_case(const Journal *journal, json_t **noted, GError **error);

/* The ends as they were prepared. `good` is NULL where an earlier date was to be found. */
gboolean journal_put_ends(const Journal *journal, const Manifest *bad, const Manifest *good,
			  GError **error);
gboolean journal_get_ends(const Journal *journal, Manifest **bad, Manifest **good, GError **error);

/* The environment that users know as `trial:N`. */
gboolean journal_put_environment(const Journal *journal, guint number, const Manifest *manifest,
				 GError **error);
/* Fails with INPUT if there is no such trial. */
Manifest *journal_load_environment(const Journal *journal, guint number,
				   GError **error) G_GNUC_WARN_UNUSED_RESULT;
/* Likewise in the project's latest bisection. */
Manifest *journal_find_environment(Store *store, guint number,
				   GError **error) G_GNUC_WARN_UNUSED_RESULT;

typedef struct {
	const Manifest *manifest;
	Script script;
	guint repeat; /* how often that script had run there before */
} RunKey;

gboolean journal_put_run(const Journal *journal, RunKey key, const Outcome *outcome,
			 GError **error);
gboolean journal_get_run(const Journal *journal, RunKey key, Outcome **outcome, GError **error);
/* An Outcome for each run of the script in that environment, in order. May be empty. */
GPtrArray *journal_list_runs(const Journal *journal, const Manifest *manifest, Script script,
			     GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Each Release of the package. */
gboolean journal_put_releases(const Journal *journal, const Package *package,
			      const GPtrArray *releases, GError **error);
gboolean journal_get_releases(const Journal *journal, const Package *package, GPtrArray **releases,
			      GError **error);

/* Names an environment that had to be worked out: by a move, or else as a waypoint. */
typedef struct {
	const Move *move;
	guint waypoint;
} ResolutionKey;

/* That environment, or why there is none. */
typedef struct {
	Manifest *manifest;
	char *refusal;
} Resolution;

void resolution_clear(Resolution *resolution);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Resolution, resolution_clear)

gboolean journal_put_resolution(const Journal *journal, ResolutionKey key,
				const Resolution *resolution, GError **error);
gboolean journal_get_resolution(const Journal *journal, ResolutionKey key, Resolution *resolution,
				GError **error);

/* A run of a search upstream. */
typedef struct {
	const char *search; /* a hash of all that gives its runs their meaning */
	const char *code;
	Script script;
	guint repeat;
} LaidRunKey;

gboolean journal_put_laid_run(const Journal *journal, LaidRunKey key, const Outcome *outcome,
			      GError **error);
gboolean journal_get_laid_run(const Journal *journal, LaidRunKey key, Outcome **outcome,
			      GError **error);
gboolean journal_forget_laid_runs(const Journal *journal, const char *search, GError **error);

/*
 * What was found later: upstream of a change of the cause, or with a NULL change its minimal case.
 * It is kept by what the cause is, since a resumed bisection may number its causes anew.
 */
gboolean journal_put_sequel(const Journal *journal, const Cause *cause, const Change *change,
			    const json_t *found, GError **error);
gboolean journal_get_sequel(const Journal *journal, const Cause *cause, const Change *change,
			    json_t **found, GError **error);
