/* Finds what earlier commands recorded. The caller owns every result. */
#pragma once

#include "model/bisection.h"
#include "report/history.h"
#include "store/history.h"
#include "workflow/workspace.h"

#define TRIAL_PREFIX "trial:"
#define NO_HISTORY \
	"this folder has no results yet; `lastgood run`, `bisect` and `nightly` record them"

/* Whether the project has a store, which workspace_store() would otherwise make. */
gboolean history_exists(void);

/* As workspace_store(), but fails with INPUT rather than make one. */
Store *history_store(Workspace *workspace, GError **error);

/* Whether it is "run:12" or the like. */
gboolean history_is_id(const char *word);

/* An array that owns the newest `limit` of all entries, or all for 0, with their headlines. */
GPtrArray *history_list(Store *store, guint limit, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The Entry that an ID names. A kind alone, such as "night", is its latest; NULL is any kind's. */
Entry *history_find(Store *store, const char *id, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Likewise, but fails with INPUT unless it is a bisection. NULL is the latest one. */
Entry *history_find_bisection(Workspace *workspace, const char *id,
			      GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The name under which a case, or a path to it, was recorded. Fails with INPUT if it never was. */
char *history_case_name(Store *store, const char *argument,
			GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The newest Sighting of the case or test that the argument names, and its `name`. */
GPtrArray *history_list_sightings(Store *store, const char *argument, guint limit, char **name,
				  GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* With what was found after its bisections. */
Night *history_load_night(Store *store, gint64 id, GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* A bisection from its stored result, with what was found after it. */
Bisection *history_read_bisection(Store *store, gint64 id, const char *result,
				  GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* These fail with INPUT if the bisection has not finished. */
Bisection *history_load_bisection(Store *store, const Entry *entry,
				  GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* The places that a bisection's pin names, by default the latest's; or NULL. The caller owns it. */
char *history_pip_options(Store *store, const char *id);
char *history_bug_report(Store *store, const Entry *entry,
			 GError **error) G_GNUC_WARN_UNUSED_RESULT;

/* Its scripts are those that the bisection ran. */
BisectionRecord *history_load_record(Store *store, const Bisection *bisection,
				     GError **error) G_GNUC_WARN_UNUSED_RESULT;

typedef struct {
	const char *id;          /* NULL for the latest that could have it */
	const char *subject;     /* a case, or "trial:N" */
	const char *environment; /* NULL for all */
	Script script;
} LogRequest;

/* An array that owns each Log. Fails with INPUT, and says what there is, if it would be empty. */
GPtrArray *history_find_logs(Store *store, const LogRequest *asked,
			     GError **error) G_GNUC_WARN_UNUSED_RESULT;
